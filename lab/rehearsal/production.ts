// Puts the two builds behind a switchboard: one of the lab's own, or the HAProxy service inside Compose.

import { poolsOf } from '../../lb/cutover.ts';
import type { Instance } from '../../lb/routing.ts';
import { obstacleIn } from '../../lb/site.ts';
import { attachSwitchboard, startSwitchboard } from '../../lb/switchboard.ts';
import { CUTOVER_MAP, composeCutovers, RUNTIME_API_PORT } from '../compose/addresses.ts';
import type { Lab, LabServer } from '../lab.ts';
import type { Launcher } from '../launch/launcher.ts';
import { untilAnswering } from '../launch/running.ts';
import type { Production } from './rehearse.ts';

/** One replica would hide what balancing does, and more than four only repeat the steps. */
const LEAST_REPLICAS = 2;
const MOST_REPLICAS = 4;

export interface ProductionOptions {
  balancer: 'embedded' | 'haproxy';
  /** Use the run's replicas, which cannot be killed, where it has enough. */
  shares: boolean;
}

async function replicasFor(server: LabServer, launcher: Launcher, shares: boolean): Promise<Instance[]> {
  const isEnough = server.url !== undefined || (shares && server.replicas >= LEAST_REPLICAS);
  const replicas = Math.min(Math.max(server.replicas, LEAST_REPLICAS), MOST_REPLICAS);
  const instances = await (isEnough || launcher.attached
    ? launcher.instances(server.name)
    : launcher.start(server.name, { replicas }));
  // Each build gets its own headers only, even when both are local.
  const remote = server.headers.length > 0 && { remote: { headers: server.headers } };
  return instances.slice(0, MOST_REPLICAS).map((instance) => ({ ...instance, ...remote }));
}

/** The caller closes `board`. The replicas end with the launcher. */
export async function openProduction(
  lab: Lab,
  pair: Lab['rehearsals'][number],
  launcher: Launcher,
  { balancer, shares }: ProductionOptions,
): Promise<Production> {
  const [old, fresh] = [lab.servers.get(pair.old) as LabServer, lab.servers.get(pair.new) as LabServer];
  const [before = [], after = []] = await Promise.all(
    [old, fresh].map((server) => replicasFor(server, launcher, shares)),
  );
  const site = composeCutovers(lab).find((one) => one.old[0]?.server === old.name && one.new[0]?.server === fresh.name);
  const common = { lab, old, new: fresh };
  if (launcher.attached && balancer === 'haproxy' && site && obstacleIn(poolsOf(site)) === undefined) {
    const origin = `http://haproxy:${site.port}`;
    await untilAnswering('Service haproxy', origin, launcher.signal);
    return {
      ...common,
      fleet: site,
      board: await attachSwitchboard(site, {
        origin,
        api: { host: 'haproxy', port: RUNTIME_API_PORT },
        mapFile: CUTOVER_MAP,
      }),
    };
  }
  const fleet = { name: 'mcp', old: before, new: after };
  return {
    ...common,
    fleet,
    board: await startSwitchboard(launcher.attached ? 'embedded' : balancer, fleet, launcher.signal),
  };
}
