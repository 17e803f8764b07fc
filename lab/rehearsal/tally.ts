import type { SdkClient } from '../../clients/sdk/clients.ts';
import { ERAS } from '../../core/protocol.ts';
import type { Tally, Tick } from '../../core/results/rehearsal.ts';
import { LEAST_CALLS, type Outcome, type Resident } from './crowd.ts';

const MOST_TICKS = 60;

/** The first of the failures that last to the end of the plan, if there are enough to rule out chance. */
export function strandingOf({ calls, isLeaving }: Pick<Resident, 'calls' | 'isLeaving'>): Outcome | undefined {
  const from = calls.findLastIndex(({ mishap }) => mishap === undefined) + 1;
  return !isLeaving && calls.length - from >= LEAST_CALLS ? calls[from] : undefined;
}

/** One step's figures, for each era that took part. */
export function talliesOf(
  outcomes: readonly Outcome[],
  strandings: readonly Outcome[],
  lost: readonly [SdkClient, string[]][],
): Tally[] {
  return ERAS.flatMap((era) => {
    const own = outcomes.filter(({ client }) => client.era === era);
    const calls = own.filter(({ kind }) => kind === 'call');
    const connections = own.filter(({ kind }) => kind === 'connection');
    const tally = {
      era,
      calls: calls.length,
      callsFailed: calls.filter(({ mishap }) => mishap).length,
      connections: connections.length,
      connectionsFailed: connections.filter(({ mishap }) => mishap).length,
      stranded: strandings.filter(({ client }) => client.era === era).length,
      featuresLost: [...new Set(lost.flatMap(([client, names]) => (client.era === era ? names : [])))].sort(),
      ranAnyway: calls.filter(({ mishap }) => mishap?.ranAnyway).length,
    };
    return own.length > 0 ? [tally] : [];
  });
}

export function timelineOf(outcomes: readonly Outcome[], durationMs: number): { tickMs: number; timeline: Tick[] } {
  const tickMs = Math.ceil(durationMs / MOST_TICKS / 10) * 10;
  const ticks = new Map<string, Tick>();
  for (const {
    client: { era },
    atMs,
    mishap,
  } of outcomes) {
    const start = Math.floor(atMs / tickMs) * tickMs;
    const tick = ticks.get(`${start} ${era}`) ?? { atMs: start, era, succeeded: 0, failed: 0 };
    tick[mishap ? 'failed' : 'succeeded']++;
    ticks.set(`${start} ${era}`, tick);
  }
  return { tickMs, timeline: [...ticks.values()].sort((one, other) => one.atMs - other.atMs) };
}
