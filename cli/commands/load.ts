import { UsageError } from '../../core/errors.ts';
import { DEFAULT_SECONDS, DEFAULT_VUS, SCENARIOS } from '../../core/scenarios.ts';
import type { DeclareCommand } from '../command.ts';
import { positive } from '../numbers.ts';
import { addOutputOptions } from '../output-options.ts';
import { withTargetOptions } from '../target.ts';

const HELP = `
By default each scenario sends about ten requests a second for each VU. It needs k6 on the PATH.

Examples:
  mcp-lab load http://localhost:3000/mcp
  mcp-lab load https://staging.example.com/mcp --bearer-env TOKEN --call 'search={"query":"test"}'
  mcp-lab load http://localhost:3000/mcp --scenario mixed --duration 60 --vus 50 --rate 200`;

function addScenarios(text: string, chosen: string[] = []): string[] {
  const names = text
    .toLowerCase()
    .split(',')
    .map((name) => name.trim());
  const unknown = names.find((name) => !(SCENARIOS as readonly string[]).includes(name));
  if (unknown === undefined) return [...new Set([...chosen, ...names])];
  throw new UsageError(`There is no scenario "${unknown}". Choose from: ${SCENARIOS.join(', ')}.`);
}

export const declareLoad: DeclareCommand = (program, signal) => {
  const command = program
    .command('load')
    .description('measure under load what a fleet and its balancer do to MCP, with k6')
    .argument('<url>', 'the MCP endpoint')
    .option('--scenario <name>', `one of ${SCENARIOS.join(', ')} (repeatable; default: all that apply)`, addScenarios)
    .option(
      '--duration <seconds>',
      'how long each scenario runs',
      positive('--duration', { most: 3600 }),
      DEFAULT_SECONDS,
    )
    .option(
      '--vus <n>',
      'how many clients may be active at once',
      positive('--vus', { whole: true, most: 2000 }),
      DEFAULT_VUS,
    )
    .option('--rate <n>', 'journeys to start each second, or "max" for as many as the VUs can', (text) =>
      text.toLowerCase() === 'max' ? 'max' : positive('--rate')(text),
    )
    .option('--timeout <seconds>', 'for each request (default: 10)', positive('--timeout', { most: 600 }));
  addOutputOptions(withTargetOptions(command), { har: true })
    .addHelpText('after', HELP)
    .action(async (url, options) => {
      const { runLoad } = await import('../load.ts');
      process.exitCode = await runLoad(url, options, signal);
    });
};
