import type { DeclareCommand } from '../command.ts';
import { MOST_SAMPLES, MOST_WAIT_SECONDS, positive, timeoutSeconds } from '../numbers.ts';
import { addOutputOptions } from '../output-options.ts';
import { withTargetOptions } from '../target.ts';

const EXAMPLES = `
Examples:
  mcp-lab probe http://localhost:3000/mcp
  mcp-lab probe https://mcp.example.com/mcp --bearer-env MCP_TOKEN
  mcp-lab probe localhost:3000 --call 'search={"query":"test"}' --har probe.har
  mcp-lab probe -- node server.js
  mcp-lab probe --config .vscode/mcp.json          every server in the file
  mcp-lab probe --config .vscode/mcp.json github   one of them

Exit codes: 0 nothing is wrong, 1 a violation or hazard, 2 bad usage, 3 could not tell.`;

export const declareProbe: DeclareCommand = (program, signal) => {
  const command = program
    .command('probe')
    .summary('find the lanes that a server serves, what is broken, and who broke it')
    .description(
      'Finds the lanes that a server serves, what is broken, and who broke it. It calls no tool unless told to.',
    )
    .usage('[options] URL | -- COMMAND... | --config FILE [NAME]')
    .argument('[target...]', 'a URL, or after -- the command of a stdio server')
    .option('--config <file>', "probe the servers in a host's mcp.json")
    .option(
      '--samples <n>',
      'fresh connections on each lane for the fleet census (default: 45)',
      positive('--samples', { whole: true, most: MOST_SAMPLES }),
    )
    .option('--timeout <seconds>', 'the limit for each request (default: 10)', timeoutSeconds)
    .option(
      '--idle <seconds>',
      'also leave streams quiet this long, to see if they are cut',
      positive('--idle', { most: MOST_WAIT_SECONDS }),
    );
  addOutputOptions(withTargetOptions(command), { har: true })
    .addHelpText('after', EXAMPLES)
    .action(async (words: string[], options) => {
      // A probe is over before optimised code repays the time and memory that compiling it takes.
      (await import('node:v8')).setFlagsFromString('--no-turbofan --no-maglev');
      const { probeCommand } = await import('../probe.ts');
      process.exitCode = await probeCommand(words, options, signal);
    });
};
