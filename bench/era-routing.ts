// A mixed population against the mixed fleet, on each real balancer: routed by era, and then round-robin.
import { Redactor } from '../core/capture/redact.ts';
import type { Measurement } from '../core/results/load.ts';
import { loadLab } from '../lab/file/load.ts';
import { openLauncher } from '../lab/launch/open.ts';
import { measure } from '../lab/load/measure.ts';
import { catalogueCalls } from '../lab/load/stage.ts';
import type { Benchmark, Figure } from './benchmark.ts';

const JOURNEYS = { 'mixed-era-aware': 4000, 'mixed-round-robin': 400 };

async function onBalancer(balancer: 'haproxy' | 'nginx', signal: AbortSignal): Promise<Figure[]> {
  const lab = loadLab();
  const launcher = openLauncher(lab, { balancer, signal });
  try {
    const entrances = await launcher.expose(lab.deployments.filter(({ name }) => name in JOURNEYS));
    async function run(name: keyof typeof JOURNEYS): Promise<Measurement> {
      const target = entrances.get(name);
      if (target === undefined || 'notRun' in target) throw new Error(`${name} did not start: ${target?.notRun}`);
      const job = {
        name,
        target,
        journeys: JOURNEYS[name],
        vus: 10,
        rate: 'max',
        redactor: new Redactor(),
        signal,
      } as const;
      const outcome = await measure({ scenario: 'mixed', ...job, ...catalogueCalls('mixed') });
      if ('skipped' in outcome) throw new Error(outcome.skipped);
      return outcome.measurement;
    }
    const [aware, blind] = [await run('mixed-era-aware'), await run('mixed-round-robin')];
    const broken = blind.thresholds.filter(({ held }) => !held).length;
    return [
      { name: `${balancer}, by era: sent`, value: aware.failed.of, unit: 'requests', atLeast: 20_000 },
      { name: `${balancer}, by era: lost`, value: aware.failed.count, unit: 'requests', atMost: 0 },
      { name: `${balancer}, round-robin: lost`, value: (100 * blind.failed.count) / blind.failed.of, unit: '%' },
      { name: `${balancer}, round-robin: failed`, value: broken, unit: 'thresholds', atLeast: 1 },
    ];
  } finally {
    await launcher.close();
  }
}

const eraRouting: Benchmark = async ({ signal }) => [
  ...(await onBalancer('haproxy', signal)),
  ...(await onBalancer('nginx', signal)),
];

export default eraRouting;
