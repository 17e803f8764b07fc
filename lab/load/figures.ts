// Turns k6's counts into the figures of a measurement.
import { OK, RATE_LIMITED } from '../../core/outcome.ts';
import { ERAS } from '../../core/protocol.ts';
import type {
  ClientLoad,
  HeaderLoad,
  Latency,
  Measurement,
  SessionLoad,
  Share,
  StateLoad,
} from '../../core/results/load.ts';
import { shareInterval } from '../../core/statistics.ts';
import { groupBy } from '../../core/views.ts';
import { type Fact, METRIC } from '../../scenarios/lib/records.ts';
import type { K6Run, Metric } from './k6.ts';

type Counted<Of extends Fact['of']> = Extract<Fact, { of: Of }> & { count: number };

export function factsOf<Of extends Fact['of']>({ tallies }: K6Run, of: Of): Counted<Of>[] {
  return tallies.filter(({ fact }) => fact.of === of).map(({ fact, count }) => ({ ...fact, count }) as Counted<Of>);
}

export const total = (items: readonly { count: number }[]): number => items.reduce((sum, { count }) => sum + count, 0);

function totalsBy<T extends { count: number }>(
  items: readonly T[],
  keyOf: (item: T) => string | undefined,
): Record<string, number> {
  const totals = [...groupBy(items, keyOf)].map(([key, group]) => [key, total(group)] as const);
  return Object.fromEntries(totals.toSorted(([one], [other]) => one.localeCompare(other)));
}

function shareOf<T extends { count: number }>(items: readonly T[], isHit: (item: T) => boolean): Share {
  const [count, of] = [total(items.filter(isHit)), total(items)];
  return { count, of, interval: shareInterval(count, of) };
}

function latencyOf(metric: Metric | undefined): Latency | undefined {
  if (!metric?.count) return undefined;
  const ms = (value = 0): number => Math.round(value * 100) / 100;
  return {
    samples: metric.count,
    p50: ms(metric.med),
    p95: ms(metric['p(95)']),
    p99: ms(metric['p(99)']),
    max: ms(metric.max),
  };
}

function clientsOf(run: K6Run): ClientLoad[] {
  const byClient = groupBy(factsOf(run, 'journey'), ({ client }) => client);
  return ERAS.filter((era) => byClient.has(era)).map((era) => {
    const journeys = byClient.get(era) ?? [];
    const served = journeys.filter(({ roundTrips }) => roundTrips !== undefined);
    const trips = served.reduce((sum, { roundTrips = 0, count }) => sum + roundTrips * count, 0);
    return {
      era,
      succeeded: shareOf(journeys, ({ ok }) => ok),
      versions: totalsBy(journeys, ({ version }) => version),
      roundTrips: served.length > 0 ? trips / total(served) : undefined,
      firstResult: latencyOf(run.metrics[METRIC.firstResult(era)]),
    };
  });
}

function headersOf(run: K6Run): HeaderLoad[] {
  const fates = factsOf(run, 'request').flatMap(({ route, instance, count, headers }) =>
    headers.map((fate) => ({ ...fate, route, instance, count })),
  );
  const rows = groupBy(fates, ({ route, header, instance, basis }) => [route, header, instance, basis].join('\n'));
  return [...rows.keys()].sort().flatMap((key) => {
    const group = rows.get(key) ?? [];
    const { intact = 0, unknown = 0, ...altered } = totalsBy(group, ({ fate }) => fate);
    const figures = { sent: total(group), intact, altered, unknown };
    return group
      .slice(0, 1)
      .map(({ header, route, instance, basis }) => ({ header, route, instance, basis, ...figures }));
  });
}

function sessionsOf(run: K6Run): SessionLoad | undefined {
  const sessions = factsOf(run, 'session');
  if (sessions.length === 0) return undefined;
  const hops = [...groupBy(sessions, ({ lostAtHop }) => lostAtHop)].map(([hop, lost]) => ({ hop, count: total(lost) }));
  return {
    lost: shareOf(sessions, ({ lostAtHop }) => lostAtHop !== undefined),
    lostAtHop: hops.toSorted((one, other) => one.hop - other.hop),
    opened: totalsBy(sessions, ({ instance }) => instance),
  };
}

export function stateRows(check: StateLoad['check'], trials: readonly Omit<Counted<'state'>, 'of'>[]): StateLoad[] {
  return [...groupBy(trials, ({ replica }) => replica)]
    .toSorted(([one], [other]) => other.localeCompare(one))
    .map(([replica, group]) => ({ check, replica, worked: shareOf(group, ({ ok }) => ok) }));
}

const timeIn = (metric: Metric | undefined): number => (metric?.avg ?? 0) * (metric?.count ?? 0);

function generatorOf({ metrics }: K6Run, isFlatOut: boolean): Measurement['generator'] {
  const dropped = metrics.dropped_iterations?.count ?? 0;
  if (dropped > 0) {
    return { saturated: true, reason: `${dropped} journeys never started, because every VU was busy. Add VUs.` };
  }
  const waiting = ['http_req_duration', 'http_req_blocked'].reduce((sum, name) => sum + timeIn(metrics[name]), 0);
  const own = 1 - waiting / timeIn(metrics.iteration_duration);
  if (!isFlatOut || !(own > 0.5)) return { saturated: false };
  return {
    saturated: true,
    reason: `The VUs spent ${Math.round(own * 100)}% of their time in k6, not waiting for replies.`,
  };
}

type Figures = Omit<
  Measurement,
  'scenario' | 'target' | 'role' | 'passed' | 'asExpected' | 'notes' | 'findings' | 'untested'
>;

export function figuresOf(run: K6Run, { isFlatOut, vus }: { isFlatOut: boolean; vus: number }): Figures {
  const requests = factsOf(run, 'request');
  const answered = requests.filter(({ outcome }) => outcome !== RATE_LIMITED);
  const rateLimited = total(requests) - total(answered);
  // Waiting out a 429 or a timeout holds a VU, which says nothing about k6.
  const wasHeldUp = rateLimited > 0 || answered.some(({ outcome }) => outcome === 'timeout');
  const { count = 0, rate = 0 } = run.metrics.iterations ?? {};
  const seconds = rate > 0 ? count / rate : 0;
  const headers = headersOf(run);
  const state = stateRows('request-state', factsOf(run, 'state'));
  return {
    thresholds: Object.entries(run.metrics)
      .flatMap(([metric, { thresholds = {} } = {}]) =>
        Object.entries(thresholds).map(([limit, failed]) => ({ name: `${metric} ${limit}`, held: !failed })),
      )
      .toSorted((one, other) => one.name.localeCompare(other.name)),
    seconds,
    vus,
    requestsPerSecond: seconds > 0 ? total(requests) / seconds : 0,
    failed: shareOf(answered, ({ outcome }) => outcome !== OK),
    failures: totalsBy(answered, ({ outcome }) => (outcome === OK ? undefined : outcome)),
    rateLimited,
    latency: latencyOf(run.metrics[METRIC.latency]),
    instances: totalsBy(requests, ({ instance }) => instance),
    generator: wasHeldUp ? { saturated: false } : generatorOf(run, isFlatOut),
    clients: clientsOf(run),
    headers: headers.length > 0 ? headers : undefined,
    sessions: sessionsOf(run),
    state: state.length > 0 ? state : undefined,
  };
}
