import { Redactor } from '../../core/capture/redact.ts';
import type { Measurement, ScenarioName } from '../../core/results/load.ts';
import { measurementSchema } from '../../core/results/load.ts';
import { type Job, measure } from '../../lab/load/measure.ts';
import { catalogueCalls } from '../../lab/load/stage.ts';
import { startBalancer } from '../../lb/balancer.ts';
import { type Instance, routingOf, routingSchema } from '../../lb/routing.ts';
import type { BuildName } from '../../servers/builds.ts';
import { startServer } from './servers.ts';

/** Starts real servers, each as `[instance name, build, environment]`. A pool names them by what precedes the dash. */
export async function startFleet(members: [string, BuildName, Record<string, string>?][]) {
  const servers = await Promise.all(
    members.map(([name, build, env]) => startServer(build, { INSTANCE: name, ...env })),
  );
  const instances: Instance[] = members.map(([name], at) => ({
    name,
    server: name.split('-')[0],
    url: servers[at].url,
  }));

  async function behind<T>(
    routing: object,
    use: (url: string) => Promise<T>,
    kind: 'embedded' | 'haproxy' | 'nginx' = 'embedded',
  ) {
    const balancer = await startBalancer(kind, [
      { name: 'fleet', routing: routingOf(routingSchema.parse(routing)), instances },
    ]);
    return use(balancer.urls.get('fleet')).finally(() => balancer.close());
  }
  const urlOf = (name: string) => instances.find((instance) => instance.name === name).url;
  return { behind, urlOf, stop: () => Promise.all(servers.map((server) => server.stop())) };
}

export type Fleet = Awaited<ReturnType<typeof startFleet>>;

/** A fixed number of journeys, so that a busy machine changes no count. */
export async function measured(scenario: ScenarioName, url: string, more: Partial<Job> = {}): Promise<Measurement> {
  const job = { scenario, name: 'fleet', target: { url, headers: [] }, redactor: new Redactor(), timeoutSeconds: 60 };
  const outcome = await measure({ ...job, journeys: 24, vus: 2, seconds: 1.2, ...catalogueCalls(scenario), ...more });
  if ('skipped' in outcome) throw new Error(outcome.skipped);
  return measurementSchema.parse(outcome.measurement);
}

export const rulesOf = ({ findings }: Pick<Measurement, 'findings'>) => findings.map(({ rule }) => rule);
export const brokenThresholds = ({ thresholds }: Measurement) =>
  thresholds.filter(({ held }) => !held).map(({ name }) => name);
