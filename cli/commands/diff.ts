import type { DeclareCommand } from '../command.ts';
import { timeoutSeconds } from '../numbers.ts';
import { addOutputOptions } from '../output-options.ts';
import { withTargetOptions } from '../target.ts';

const EXAMPLES = `
Examples:
  mcp-lab diff localhost:3001/mcp localhost:3002/mcp
  mcp-lab diff $OLD $NEW --ignore result.serverInfo.version --call 'search={"query":"test"}'

Headers go to both builds. Exit code 1 means that the legacy lane changed, or that the new build has a new fault.`;

export const declareDiff: DeclareCommand = (program, signal) => {
  const command = program
    .command('diff')
    .description('show whether a new build answers legacy clients exactly as the old one does')
    .argument('<old-url>', "the old build's endpoint")
    .argument('<new-url>', "the new build's endpoint")
    .option(
      '--ignore <place>',
      'a place in the replies that may differ, as the output names it (repeatable)',
      (place, places: string[] = []) => [...places, place.trim()],
    )
    .option('--conformance', 'also run the official conformance suite on both builds; that suite calls tools')
    .option('--timeout <seconds>', 'how long to wait for each reply (default: 10)', timeoutSeconds);
  addOutputOptions(withTargetOptions(command), { har: true })
    .addHelpText('after', EXAMPLES)
    .action(async (oldUrl, newUrl, options) => {
      const { runDiff } = await import('../diff.ts');
      process.exitCode = await runDiff(oldUrl, newUrl, options, signal);
    });
};
