import type { Latency, LoadDocument, Measured, Measurement, Share } from '../../core/results/load.ts';
import {
  type Block,
  count,
  details,
  facts,
  findingBlocks,
  heading,
  list,
  paragraph,
  right,
  type Span,
  strong,
  table,
  toned,
  untestedBlocks,
  type View,
  verdict,
} from '../blocks.ts';
import { loadCharts, number } from './load-charts.ts';

const times = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([name, n]) => `${name} ×${number(n)}`)
    .join(', ');
const spread = (latency: Latency | undefined): string =>
  latency ? [latency.p50, latency.p95, latency.p99].map(number).join(' / ') : '-';

/** Rounded outwards, so that an interval never claims more than was measured. */
function share({ count: hits, of, interval: [low, high] }: Share): string {
  const scale = high - low < 0.05 ? 100 : 1;
  const bound = (value: number, round: (value: number) => number): number =>
    round(Number((value * 100 * scale).toFixed(6))) / scale;
  return of === 0 ? '-' : `${number(hits)} of ${number(of)} (${bound(low, Math.floor)}-${bound(high, Math.ceil)}%)`;
}

function resultOf({ role, passed, asExpected }: Measurement): Span {
  if (role !== 'faulty') return passed ? toned('good', 'passed') : toned('bad', 'failed');
  return asExpected ? toned('calm', 'failed, as it should') : toned('bad', 'did not fail as it should');
}

function overview(measurements: readonly Measurement[], withTargets: boolean): Block[] {
  const rows = measurements.map((one) => [
    one.scenario,
    ...(withTargets ? [one.role === 'direct' ? `${one.target} (direct)` : one.target] : []),
    resultOf(one),
    share(one.failed),
    `${number(one.requestsPerSecond)}${one.generator.saturated ? '*' : ''}`,
    spread(one.latency),
  ]);
  const columns = [
    'Scenario',
    ...(withTargets ? ['Target'] : []),
    'Result',
    'Failed requests',
    right('Per second'),
    right('p50 / p95 / p99 ms'),
  ];
  const starred = measurements.some(({ generator }) => generator.saturated) ? ' * k6 was the bottleneck.' : '';
  return [
    table(columns, rows),
    paragraph(toned('muted', `Brackets hold 95% intervals. Latencies are of successes only.${starred}`)),
  ];
}

function headerTable({ headers = [] }: Measurement): Block {
  const rows = headers.map(({ header, route, instance = '-', basis, sent, intact, altered, unknown }) => [
    header,
    route,
    instance,
    number(sent),
    number(intact),
    [toned('bad', times(altered)), toned('muted', unknown > 0 ? ` unknown ×${number(unknown)}` : '')],
    basis,
  ]);
  return table(['Header', 'Route', 'Instance', right('Sent'), right('Intact'), 'Otherwise', 'Basis'], rows);
}

function clientTable({ clients }: Measurement): Block {
  const rows = clients.map(({ era, succeeded, versions, roundTrips, firstResult }) => [
    era,
    share(succeeded),
    times(versions) || '-',
    roundTrips === undefined ? '-' : number(roundTrips),
    spread(firstResult),
  ]);
  return table(['Client', 'Journeys that worked', 'Ended on', right('Round trips'), right('First result, ms')], rows);
}

function factsOf({ failures, instances, sessions, state = [], generator }: Measurement): [string, string][] {
  const hops = sessions?.lostAtHop.map(({ hop, count: lost }) => `${hop} ×${number(lost)}`).join(', ');
  const all: [string, string | undefined][] = [
    ['Failures', times(failures)],
    ['Requests by instance', times(instances)],
    ['Sessions lost', sessions && share(sessions.lost)],
    ['Lost at hop', hops],
    ['Sessions by instance', sessions && times(sessions.opened)],
    ...state.map(({ check, replica, worked }): [string, string] => [
      `${check === 'request-state' ? 'requestState redeemed' : 'Change heard'}${replica === 'unknown' ? '' : `, ${replica} replica`}`,
      share(worked),
    ]),
    ['k6 was the bottleneck', generator.reason],
  ];
  return all.filter((fact): fact is [string, string] => Boolean(fact[1]));
}

function detailBlocks(measurement: Measurement): Block[] {
  const { about, clients, headers, notes } = measurement;
  const known = factsOf(measurement);
  return [
    ...(about ? [paragraph(about)] : []),
    ...(clients.length > 0 ? [clientTable(measurement)] : []),
    ...(headers ? [headerTable(measurement)] : []),
    ...(known.length > 0 ? [facts(known)] : []),
    ...(notes.length > 0 ? [list(notes)] : []),
  ];
}

function skippedBlocks({ skipped }: Measured, withTargets: boolean): Block[] {
  const items = skipped.map(({ scenario, target, reason }) => [
    strong(`${scenario}${withTargets ? ` on ${target}` : ''} was not run. `),
    reason,
  ]);
  return items.length > 0 ? [list(items)] : [];
}

export function loadBlocks(section: Measured): Block[] {
  const each = section.measurements.map((one) =>
    details(`${one.scenario} on ${one.target}`, [...detailBlocks(one), ...findingBlocks(one.findings)]),
  );
  return [
    loadCharts(section.measurements),
    ...overview(section.measurements, true),
    ...skippedBlocks(section, true),
    details('Each measurement', each),
  ];
}

function verdictOf({ measurements, findings, couldNotTell }: LoadDocument): Block[] {
  const sum = (part: 'count' | 'of'): number => measurements.reduce((all, { failed }) => all + failed[part], 0);
  const faults = findings.filter(({ level }) => level !== 'advice').length;
  const limited = measurements.reduce((all, { rateLimited }) => all + rateLimited, 0);
  const besides = limited > 0 ? ` Another ${number(limited)} got 429, which held the load back.` : '';
  const figures = `${number(sum('count'))} of ${count(sum('of'), 'request')} failed, in ${count(measurements.length, 'scenario')}.${besides}`;
  const untold = couldNotTell ? [verdict('warn', `Could not tell. ${couldNotTell}`)] : [];
  if (faults > 0) return [verdict('bad', `${count(faults, 'fault')} under load: ${figures}`), ...untold];
  return couldNotTell
    ? untold
    : [verdict('good', `No fault${sum('count') > 0 ? ' but the accepted ones' : ''} under load: ${figures}`)];
}

export function loadView(document: LoadDocument): View {
  const { url, measurements, findings, untested } = document;
  return {
    title: `Load on ${url}`,
    blocks: [
      ...verdictOf(document),
      ...(measurements.length > 0 ? overview(measurements, false) : []),
      ...skippedBlocks(document, false),
      loadCharts(measurements),
      ...findingBlocks(findings),
      ...measurements.flatMap((one) => [heading(`Scenario: ${one.scenario}`), ...detailBlocks(one)]),
      ...untestedBlocks(untested),
    ],
  };
}
