import { ERAS, type Era } from '../../core/protocol.ts';
import type { Handover, HandoverSection } from '../../core/results/handover.ts';
import { groupBy } from '../../core/views.ts';
import { type Block, details, paragraph, type Span, strong, table, toned } from '../blocks.ts';

type Table = Extract<HandoverSection, { status: 'ran' }>;

const CLIENTS = { legacy: 'Legacy', dual: 'Dual-era', modern: 'Modern', all: 'All three' } as const;

const CELL: Record<Handover['outcome'], Span> = {
  holds: toned('good', 'holds'),
  breaks: toned('bad', 'breaks'),
  'cannot-open': toned('muted', 'cannot open'),
  'not-run': toned('muted', 'not run'),
};

function eraBlock({ builds, handovers }: Table, era: Era): Block {
  const own = handovers.filter(({ client }) => client === era);
  const rows = [...groupBy(own, ({ from }) => from)].map(([from, row], at) => [
    `${at + 1} ${from}`,
    ...row.map(({ outcome }) => CELL[outcome]),
  ]);
  const unheld = own.filter(({ outcome }) => outcome === 'breaks' || outcome === 'not-run');
  const reasons = [...groupBy(unheld, ({ to, reason }) => `${to}\n${reason}`)].map(([key, pairs]) => [
    pairs.map(({ from }) => from).join(', '),
    ...key.split(/\n(.*)/s, 2),
  ]);
  return details(`${CLIENTS[era]} clients: opened on the row's build, continued on the column's`, [
    table(['Opened on', ...builds.map((_, at) => String(at + 1))], rows),
    ...(reasons.length > 0 ? [table(['Opened on', 'Continued on', 'Why it did not hold'], reasons)] : []),
  ]);
}

export function handoverBlocks(section: HandoverSection): Block[] {
  if (section.status === 'not-run') return [paragraph([strong('Not run. '), section.reason])];
  const counted = (wanted: Handover['outcome']): number =>
    section.handovers.filter(({ outcome }) => outcome === wanted).length;
  const notRun = counted('not-run') > 0 ? `, and ${counted('not-run')} not run` : '';
  const pools = section.pools.map(({ client, shared, sticky }) => [
    CLIENTS[client],
    shared.map((set) => set.join(' + ')).join('; ') || 'none',
    sticky.join(', ') || 'none',
  ]);
  return [
    paragraph(
      `Conversations opened on one build and continued on another: ${counted('holds')} held, ${counted('breaks')} broke${notRun}.`,
    ),
    table(['Clients', 'May share a pool, under any policy', 'Need session affinity'], pools),
    ...ERAS.map((era) => eraBlock(section, era)),
  ];
}
