import type { Census, InstanceKind, LaneCensus } from '../../core/results/census.ts';
import { type Block, heading, paragraph, percent, right, strong, type Text, table, toned } from '../blocks.ts';

function row(
  { request, samples }: LaneCensus,
  { behaviour, instances, count, share, interval, breaks }: InstanceKind,
): Text[] {
  const harm = breaks.map((era) => (era === 'dual' ? 'dual-era' : era)).join(', ');
  return [
    request,
    instances.length > 0 ? `${behaviour} (${instances.slice(0, 5).join(', ')})` : behaviour,
    `${count}/${samples}`,
    `${percent(share)} (${interval.map(percent).join('–')})`,
    harm === '' ? toned('muted', 'none') : toned('bad', harm),
  ];
}

/** One line for a fleet whose instances are all alike, and a table for any other. */
export function censusBlocks(census: Census | undefined): Block[] {
  const openings = census?.lanes.filter(({ request }) => request !== 'tools/list') ?? [];
  if (census === undefined || openings.length === 0) return [];
  const { lanes, affinity } = census;
  const sizes = openings.map(({ lane, samples }) => `${samples} ${lane}`).join(' and ');
  const widest = Math.max(...openings.map(({ couldMiss }) => couldMiss));
  // A list of many pages is read fewer times than the lane is opened.
  const thin = lanes.find(({ request, couldMiss }) => request === 'tools/list' && couldMiss > 1.2 * widest);
  const other = thin ? `, or under ${percent(thin.couldMiss)} if only its tools differ` : '';
  const limit = `An instance with under ${percent(widest)} of the traffic could have been missed${other}.`;
  const lost = affinity?.lost
    ? ` ${affinity.lost} of ${affinity.requests} requests in live sessions were refused.`
    : '';
  if (lanes.every(({ kinds }) => kinds.length === 1)) {
    return [
      paragraph([strong('Census: '), `one kind of instance in ${sizes} samples.${lost} `, toned('muted', limit)]),
    ];
  }
  return [
    heading('Census'),
    table(
      ['Request', 'Kind of instance', right('Replies'), right('Share (95%)'), 'Clients it breaks'],
      lanes.flatMap((lane) => lane.kinds.map((kind) => row(lane, kind))),
    ),
    paragraph(toned('muted', limit + lost)),
  ];
}
