import type { DeclareCommand } from '../command.ts';
import { positive } from '../numbers.ts';
import { addOutputOptions } from '../output-options.ts';
import { versionList } from '../version-list.ts';

export const declareGauntlet: DeclareCommand = (program, signal) => {
  const command = program
    .command('gauntlet')
    .summary('serve awkward servers, and judge how your own host copes')
    .description(
      'Serve each specimen server on a loopback port of its own. Point a host at them, then press Ctrl-C for the verdicts.',
    )
    .option(
      '--port <number>',
      'the first of 14 ports in a row (default: any free ones)',
      positive('--port', { whole: true, most: 65_500 }),
    )
    .option(
      '--client-versions <list>',
      'every version that the host supports, with commas',
      versionList('--client-versions'),
    );
  addOutputOptions(command)
    .addHelpText(
      'after',
      `
Examples:
  mcp-lab gauntlet --port 4100
  mcp-lab gauntlet --client-versions 2025-06-18,2025-11-25,2026-07-28 --html gauntlet.html`,
    )
    .action(async (options) => {
      process.exitCode = await (await import('../gauntlet.ts')).serveGauntlet(options, signal);
    });
};
