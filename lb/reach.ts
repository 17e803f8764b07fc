import type { HeaderLine } from '../core/exchange.ts';
import { headerValues } from '../core/headers.ts';
import { HEADER } from '../core/protocol.ts';
import type { Instance, Pool, Route, Routing } from './routing.ts';

/** Versions are dates, and those from July 2026 on are modern. Every balancer uses this one pattern. */
export const MODERN_VERSION = /^(2026-(0[7-9]|1)|202[7-9]|20[3-9]|2[1-9]|[3-9][0-9][0-9][0-9]-)/;

/** What routes can see of a request. */
export interface RequestShape {
  path: string;
  headers: readonly HeaderLine[];
  /** The JSON-RPC method in the body. */
  method?: string | undefined;
}

export function isModern(headers: readonly HeaderLine[]): boolean {
  return MODERN_VERSION.test(headerValues(headers, HEADER.version)[0] ?? '');
}

function matches({ era, header, equals, path, method }: Route, request: RequestShape): boolean {
  if (era !== undefined && isModern(request.headers) !== (era === 'modern')) return false;
  if (header !== undefined) {
    const value = headerValues(request.headers, header)[0];
    if (!value || (equals !== undefined && value !== equals)) return false;
  }
  return (path === undefined || request.path.startsWith(path)) && (method === undefined || method === request.method);
}

/** The name of the pool that a request goes to. Routes see the request before any fault does. */
export function poolNameFor({ routes }: Routing, request: RequestShape): string {
  return (routes.find((route) => matches(route, request)) as Route).pool;
}

type Named = Pick<Instance, 'name' | 'server'>;

export function membersOf<T extends Named>({ servers }: Pool, instances: readonly T[]): T[] {
  return [
    ...new Set(servers.flatMap((named) => instances.filter(({ name, server }) => named === server || named === name))),
  ];
}

export interface Reach<T> extends Pool {
  pool: string;
  /** Any of these may answer, except that a `sticky` pool sends a session to the instance that issued it. */
  instances: T[];
}

/** Where a request of this shape can end up. */
export function reach<T extends Named>(routing: Routing, instances: readonly T[], request: RequestShape): Reach<T> {
  const name = poolNameFor(routing, request);
  const pool = routing.pools[name] as Pool;
  return { ...pool, pool: name, instances: membersOf(pool, instances) };
}
