import { ERAS, type Era } from '../../core/protocol.ts';
import type { Handover, HandoverSection } from '../../core/results/handover.ts';
import { groupBy } from '../../core/views.ts';
import { type Block, facts, heading, paragraph, type Span, table, toned } from '../blocks.ts';

type Table = Extract<HandoverSection, { status: 'ran' }>;

const CLIENTS = { legacy: 'Legacy', dual: 'Dual-era', modern: 'Modern', all: 'All three' } as const;

const CELL: Record<Handover['outcome'], Span> = {
  holds: toned('good', '✓ holds'),
  breaks: toned('muted', '✗ breaks'),
  'cannot-open': toned('muted', '– no start'),
  'not-run': toned('muted', '? not run'),
};

function storyOf({ client, from, to, outcome, version, reason, evidence }: Handover, { exchanges }: Table): Block[] {
  const shown = exchanges[evidence ?? -1];
  return [
    paragraph([CELL[outcome], ` ${reason ?? ''}`]),
    facts([
      ['Client', CLIENTS[client]],
      ['Opened on', version ? `${from}, at ${version}` : from],
      ['Continued on', to === from ? `another instance of ${to}` : to],
    ]),
    ...(shown ? [{ type: 'exchanges', exchanges: shown } as const] : []),
  ];
}

function eraBlocks(section: Table, era: Era): Block[] {
  const own = section.handovers.filter(({ client }) => client === era);
  const rows = [...groupBy(own, ({ from }) => from)].map(([title, row]) => ({
    title,
    cells: section.builds.map((build) => {
      const handover = row.find(({ to }) => to === build);
      return handover ? { label: CELL[handover.outcome], blocks: storyOf(handover, section) } : null;
    }),
  }));
  const opens = ({ title }: { title: string }): boolean =>
    own.some(({ from, outcome }) => from === title && outcome !== 'cannot-open');
  const unopened = rows.filter((row) => !opens(row)).map(({ title }) => title);
  const corner = 'Opened on ↓, continued on →';
  return [
    heading(`${CLIENTS[era]} clients`),
    ...(rows.some(opens)
      ? [{ type: 'grid', id: `handover-${era}`, corner, columns: section.builds, rows: rows.filter(opens) } as const]
      : []),
    ...(unopened.length > 0 ? [paragraph(toned('muted', `They cannot open on ${unopened.join(', ')}.`))] : []),
  ];
}

export function handoverSummary({ handovers }: Table): string {
  const counted = (wanted: Handover['outcome']): number => handovers.filter(({ outcome }) => outcome === wanted).length;
  const notRun = counted('not-run') > 0 ? `, and ${counted('not-run')} not run` : '';
  return `Conversations opened on one build and continued on another: ${counted('holds')} held, ${counted('breaks')} broke${notRun}.`;
}

export function handoverBlocks(section: Table): Block[] {
  const pools = section.pools.map(({ client, shared, sticky }) => [
    CLIENTS[client],
    shared.map((set) => set.join(' + ')).join('; ') || 'none proven',
    sticky.join(', ') || 'none',
  ]);
  return [
    table(['Clients', 'May share a pool, under any policy', 'Need session affinity'], pools),
    ...ERAS.flatMap((era) => eraBlocks(section, era)),
  ];
}
