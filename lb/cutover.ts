// A balancer between an old build and a new one, whose routes change while it runs.
import type { Deployment, Instance } from './routing.ts';

export interface Cutover {
  name: string;
  old: Instance[];
  new: Instance[];
}

/**
 * The kinds of request, in the order in which they are told apart: those with a modern version header, `initialize`,
 * those in a session that the old pool issued, and the rest.
 */
export const TRAFFIC = ['modern', 'initialize', 'session', 'other'] as const;
export type Traffic = (typeof TRAFFIC)[number];

/** `both` is one pool over the two builds, as in a rolling update. */
export const POOLS = ['old', 'new', 'both'] as const;
export type PoolName = (typeof POOLS)[number];

export type Change =
  | { change: 'send'; traffic: Traffic; to: PoolName }
  /** `drain` stops new requests to an instance, and `cut` ends those that are open. */
  | { change: 'enable' | 'drain' | 'cut'; instance: string }
  | { change: 'forget-sessions'; pool: PoolName };

/** It starts with all traffic on the old pool, and every instance enabled. */
export interface Switchboard {
  url: string;
  /** The balancer and its version. */
  balancer: string;
  apply(change: Change): Promise<void>;
  close(): Promise<void>;
}

/** The cutover's three pools. Each is sticky, which is round-robin for a build that issues no sessions. */
export function poolsOf(cutover: Cutover): Deployment {
  // A pool's entry may name a server too, and a second replica of "shop" has the name of the server "shop-2".
  const instances = [...cutover.old, ...cutover.new].map((instance) => ({ ...instance, server: instance.name }));
  const members = { old: cutover.old, new: cutover.new, both: instances };
  const pools = Object.fromEntries(
    POOLS.map((pool) => [pool, { servers: members[pool].map(({ name }) => name), policy: 'sticky' as const }]),
  );
  return { name: cutover.name, instances, routing: { pools, routes: [{ pool: 'old' }], faults: [] } };
}
