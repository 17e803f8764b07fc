import { Option } from 'commander';
import type { DeclareCommand } from '../command.ts';
import { positive } from '../numbers.ts';
import { addOutputOptions } from '../output-options.ts';
import { withTargetOptions } from '../target.ts';

const EXAMPLES = `
Plans:
  staged     move one kind of traffic at a time, roll back safely, then go forward again
  rolling    replace the replicas one at a time, in one pool
  rollback   return to the old build outright
  crash      kill a replica under traffic

Examples:
  mcp-lab rehearse --lab lab.yaml --old current --new next      every plan, and a runbook for the best
  mcp-lab rehearse --old legacy-2025-11-25 --new dual --plan staged --balancer haproxy`;

export const declareRehearse: DeclareCommand = (program, signal) => {
  const command = program
    .command('rehearse')
    .description('change a fleet from one build to another under traffic, and count what clients lose')
    .option('--lab <file>', 'a lab file; by default the built-in lab')
    .requiredOption('--old <server>', 'the server that runs today')
    .requiredOption('--new <server>', 'the server that replaces it')
    .addOption(
      new Option('--plan <name>', 'just this plan; by default all').choices(['staged', 'rolling', 'rollback', 'crash']),
    )
    .addOption(
      new Option('--balancer <name>', 'what moves the traffic').choices(['embedded', 'haproxy']).default('embedded'),
    )
    .option(
      '--step-calls <count>',
      'how many calls to make in each step',
      positive('--step-calls', { whole: true, most: 100_000 }),
      720,
    )
    .option('--attach', "inside Compose: use the Compose file's services instead of starting any");
  addOutputOptions(withTargetOptions(command))
    .addHelpText('after', EXAMPLES)
    .action(async (options) => {
      process.exitCode = await (await import('../rehearse.ts')).rehearse(options, signal);
    });
};
