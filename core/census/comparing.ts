import type { Decoded } from '../decoder.ts';
import { instancesOf } from '../endpoints.ts';
import { META } from '../protocol.ts';
import { endedAt } from '../views.ts';

/** What a client asks for, apart from who it is. Only the answers to equal requests can be compared. */
export function askedFor({ version, params, meta }: Decoded): string {
  return JSON.stringify([version, meta?.[META.clientCapabilities] ?? params?.capabilities]);
}

/** Whether one kind of reply gave way to the other for good, as it does when a single server is redeployed. */
export function couldBeRedeployed(one: readonly Decoded[], other: readonly Decoded[]): boolean {
  const names = instancesOf(one);
  if (names.size > 0 && [...instancesOf(other)].some((name) => !names.has(name))) return false;
  const precedes = (early: readonly Decoded[], late: readonly Decoded[]): boolean => {
    const lastEnd = early.reduce((latest, decoded) => Math.max(latest, endedAt(decoded)), -Infinity);
    return late.every(({ exchange }) => exchange.startedAt >= lastEnd);
  };
  return precedes(one, other) || precedes(other, one);
}

const SAMPLED: readonly unknown[] = ['initialize', 'server/discover', 'tools/list'];

/** Whether it is one of the requests that the census repeats. */
export function isSampled({ method, params }: Decoded): boolean {
  return SAMPLED.includes(method) && params?.cursor === undefined;
}
