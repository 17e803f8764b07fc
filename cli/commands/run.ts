import { Option } from 'commander';
import { STAGES } from '../../lab/stages/index.ts';
import { BALANCERS } from '../../lb/kinds.ts';
import type { DeclareCommand } from '../command.ts';
import { positive, timeoutSeconds } from '../numbers.ts';
import { addVerdictOptions } from '../output-options.ts';
import { withTargetOptions } from '../target.ts';

const STAGE_NAMES = ['matrix', ...Object.keys(STAGES)].join(', ');

const EXAMPLES = `
Examples:
  mcp-lab run                                     the built-in lab
  mcp-lab run --url http://localhost:3000/mcp     every client against your endpoint
  mcp-lab run --lab lab.yaml --balancer haproxy   your own fleet; mcp-lab init starts the file
  mcp-lab run --only 'sdk2-auto/mixed-*'          some cells, as CLIENT/DEPLOYMENT`;

export const declareRun: DeclareCommand = (program, signal) => {
  const command = program
    .command('run')
    .description('walk every client against every deployment, and write the report')
    .addOption(new Option('--lab <file>', 'a lab file; by default the built-in lab').conflicts('url'))
    .option('--url <url>', 'your own endpoint, treated as a possible fleet')
    .option('--only <glob>', 'run just these cells, and no other stage')
    .addOption(
      new Option('--balancer <name>', 'what stands in front of each fleet').choices(BALANCERS).default('embedded'),
    )
    .option('--out <dir>', 'where the results go', 'results/latest')
    .option('--baseline <file>', 'earlier results; a regression since then fails the run')
    .option('--stages <names>', `run just these, separated by commas: ${STAGE_NAMES}`)
    .option('--skip <names>', 'leave these stages out')
    .option(
      '--seed <number>',
      'for the order of journeys; by default a new one',
      positive('--seed', { whole: true, most: 2 ** 31 }),
    )
    .option('--timeout <seconds>', 'how long a client waits for each step (default: 10)', timeoutSeconds)
    .option('--attach', "inside Compose: use the Compose file's services instead of starting any");
  addVerdictOptions(withTargetOptions(command))
    .addHelpText('after', EXAMPLES)
    .action(async (options) => {
      process.exitCode = await (await import('../run.ts')).run(options, signal);
    });
};
