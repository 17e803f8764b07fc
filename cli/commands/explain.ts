import type { DeclareCommand } from '../command.ts';
import { addOutputOptions } from '../output-options.ts';
import { versionList } from '../version-list.ts';

export const declareExplain: DeclareCommand = (program, signal) => {
  const command = program
    .command('explain')
    .summary('diagnose a capture: HAR, curl output, a log or an error')
    .description("Judge a capture, and explain each conversation's first failure. It sends nothing.")
    .argument(
      '<file>',
      'a HAR file, curl commands with their output, a log of JSON-RPC lines or an error; - reads standard input',
    )
    .option(
      '--client-versions <list>',
      'every version that the client supports, with commas',
      versionList('--client-versions'),
    )
    .option(
      '--server-versions <list>',
      'every version that the server supports, with commas',
      versionList('--server-versions'),
    );
  addOutputOptions(command, { har: true })
    .addHelpText(
      'after',
      `
Examples:
  mcp-lab explain capture.har
  mcp-lab explain host.log --client-versions 2025-06-18,2025-11-25
  pbpaste | mcp-lab explain -
  mcp-lab explain browser.har --har safe-to-share.har`,
    )
    .action(async (file, options) => {
      process.exitCode = await (await import('../explain.ts')).explainFile(file, options, signal);
    });
};
