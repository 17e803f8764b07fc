import { UsageError } from '../../core/errors.ts';
import type { DeclareCommand } from '../command.ts';
import { positive } from '../numbers.ts';
import { addVerdictOptions } from '../output-options.ts';
import { withHeaderOptions } from '../target.ts';

const HTTP_ONLY = ['port', 'header', 'bearerEnv', 'json', 'accept'];

export const declareTap: DeclareCommand = (program, signal) => {
  const command = program
    .command('tap')
    .summary('record and judge what a real client sends')
    .description('Sit between a client and a server, print each exchange and finding, and save a redacted HAR file.')
    .usage('[options] URL | -- COMMAND...')
    .argument('<target...>', "the server's URL, or after -- the command of a stdio server")
    .option(
      '--port <number>',
      'the loopback port to listen on (default: any free one)',
      positive('--port', { whole: true, most: 65_535 }),
    )
    .option('--out <file>', 'the HAR file; a name that is taken gets a number', 'capture.har');
  addVerdictOptions(withHeaderOptions(command))
    .addHelpText(
      'after',
      `
Examples:
  mcp-lab tap http://localhost:3000/mcp --port 4000
  mcp-lab tap https://mcp.example.com/mcp --bearer-env TOKEN --out agent.har
  mcp-lab tap --out /tmp/files.har -- node server.js     (as the command in a host's configuration)`,
    )
    .action(async (target: string[], options) => {
      const isCommand = process.argv.includes('--') && !/^https?:\/\//i.test(target[0] ?? '');
      if (!isCommand && target.length > 1) throw new UsageError('Give one URL, or put -- before a command.');
      if (isCommand && HTTP_ONLY.some((name) => options[name] !== undefined)) {
        throw new UsageError('--port, -H, --bearer-env, --json and --accept are for a URL, not for a stdio command.');
      }
      const work = await import('../tap/run.ts');
      process.exitCode = await (isCommand
        ? work.tapCommand(target, options.out, signal)
        : work.tapUrl(target[0] ?? '', options, signal));
    });
};
