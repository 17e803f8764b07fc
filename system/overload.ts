import { availableParallelism, loadavg } from 'node:os';

const MOST_LOAD_PER_CORE = 4;

/** On a machine that is far too busy, silence says nothing about a server. */
export function isOverloaded(): boolean {
  return (loadavg()[0] ?? 0) > availableParallelism() * MOST_LOAD_PER_CORE;
}
