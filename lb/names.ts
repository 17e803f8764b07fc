// Users choose the names of deployments and pools, but a configuration has one space of names for them all.
import { type Cutover, POOLS } from './cutover.ts';
import { instancesOf, type Site } from './site.ts';

/** Gives each name as it is wanted if it is free, and otherwise with a number. nginx ignores letter case. */
export function nameGiver(reserved: readonly string[]): (wanted: string, prefix?: string) => string {
  const taken = new Set(reserved.map((name) => name.toLowerCase()));
  return (wanted, prefix = '') => {
    let name = wanted;
    for (let copy = 2; taken.has((prefix + name).toLowerCase()); copy++) name = `${wanted}_${copy}`;
    taken.add((prefix + name).toLowerCase());
    return name;
  };
}

/**
 * The sites, with every deployment and every `deployment.pool` named apart. A cutover keeps its names, which the
 * runtime API is sent. Host names are avoided too, since nginx would take such a host for the pool.
 */
export function namedApart(sites: readonly Site[], cutovers: readonly Cutover[]): Site[] {
  const give = nameGiver([
    ...cutovers.flatMap(({ name }) => [name, ...POOLS.map((pool) => `${name}.${pool}`)]),
    ...sites.flatMap(instancesOf).map(({ url }) => new URL(url).hostname),
  ]);
  return sites.map(({ routing, ...site }) => {
    const name = give(site.name);
    const given = new Map(Object.keys(routing.pools).map((pool) => [pool, give(pool, `${name}.`)]));
    const pools = Object.fromEntries(Object.entries(routing.pools).map(([pool, rest]) => [given.get(pool), rest]));
    const routes = routing.routes.map((route) => ({ ...route, pool: given.get(route.pool) as string }));
    return { ...site, name, routing: { ...routing, pools, routes } };
  });
}
