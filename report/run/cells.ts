// What every format says about cells.
import type { Changes } from '../../core/results/changes.ts';
import type { Cell, EraPair, Run, RunDeployment } from '../../core/results/run.ts';
import { groupBy } from '../../core/views.ts';
import { count, type Span, toned } from '../blocks.ts';
import { OUTCOME } from '../outcomes.ts';

export const cellId = ({ client, deployment }: Pick<Cell, 'client' | 'deployment'>): string =>
  `${client}/${deployment}`;

export const cellsById = ({ cells }: { cells: readonly Cell[] }): Map<string, Cell> =>
  new Map(cells.map((cell) => [cellId(cell), cell]));

export const GROUP_TITLE: Record<RunDeployment['group'], string> = {
  server: 'One server',
  fleet: 'Fleets',
  path: 'Faulty paths',
};

export const ERA_TITLE = { legacy: 'Legacy', dual: 'Dual-era', modern: 'Modern' } as const;

/** The clients and deployments that have one of these cells, grouped in the order in which they are shown. */
export function axesOf(run: Pick<Run, 'clients' | 'deployments'>, cells: readonly Cell[]) {
  const clientNames = new Set(cells.map(({ client }) => client));
  const deploymentNames = new Set(cells.map(({ deployment }) => deployment));
  const inOrder = <Item>(titles: Record<string, string>, groups: Map<string, Item[]>): [string, Item[]][] =>
    Object.entries(titles).flatMap(([key, title]) => (groups.has(key) ? [[title, groups.get(key) as Item[]]] : []));
  return {
    eras: inOrder(
      ERA_TITLE,
      groupBy(run.clients, ({ name, era }) => (clientNames.has(name) ? era : undefined)),
    ),
    groups: inOrder(
      GROUP_TITLE,
      groupBy(run.deployments, ({ name, group }) => (deploymentNames.has(name) ? group : undefined)),
    ),
  };
}

export const featuresIn = ({ cells }: Run): string[] => [
  ...new Set(cells.flatMap(({ features }) => Object.keys(features))),
];

/** The cells of servers on their own, or all of them in a run that has none. */
export function directCells({ cells, deployments }: Run): Cell[] {
  const alone = new Set(deployments.filter(({ group }) => group === 'server').map(({ name }) => name));
  const direct = cells.filter(({ deployment }) => alone.has(deployment));
  return direct.length > 0 ? direct : cells;
}

export function outcomeText(cell: Pick<Cell, 'outcome' | 'succeeded' | 'journeys'>): string {
  const { word } = OUTCOME[cell.outcome];
  return cell.outcome === 'intermittent' ? `${word} (${cell.succeeded} of ${cell.journeys})` : word;
}

export function expectedText({ expected: { outcomes, version } }: Cell): string {
  if (outcomes.length === 0) return 'no prediction';
  return `${outcomes.map((outcome) => OUTCOME[outcome].word).join(' or ')}${version ? ` on ${version}` : ''}`;
}

/** Such as "180 cells: 120 works, 60 refused". */
export function tally(cells: readonly Cell[]): string {
  const byOutcome = groupBy(cells, ({ outcome }) => outcome as string);
  const parts = Object.entries(OUTCOME).flatMap(([outcome, { word }]) => {
    const some = byOutcome.get(outcome);
    return some ? [`${some.length} ${word}`] : [];
  });
  return [count(cells.length, 'cell'), parts.join(', ')].filter(Boolean).join(': ');
}

export function eraPairSpan({ expected, cells, matching }: EraPair): Span {
  if (cells === 0) return toned('muted', '? untested');
  if (matching < cells) return toned('bad', `✗ ${cells - matching} of ${cells} differ`);
  const { symbol, word, tone } = OUTCOME[expected];
  return toned(tone, `${symbol} ${word}`);
}

export const VERDICT_TONE = { ok: 'good', faulty: 'bad', 'could-not-tell': 'warn' } as const;
export const CHANGE_TONE = { regression: 'bad', fix: 'good', missing: 'warn', new: 'calm' } as const;

export const dateText = (iso: string): string => `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;

export function versionsText({ versions }: Pick<Changes['cells'][number], 'versions'>): string {
  const described = versions.map(({ name, before, after }) => {
    const product = before.slice(0, before.lastIndexOf(' ') + 1);
    return `${name}: ${before} → ${after.startsWith(product) ? after.slice(product.length) : after}`;
  });
  return described.join('; ');
}

export function changesTitle({ against }: Changes): string {
  return against === 'baseline' ? 'Since the baseline' : 'Since the last run';
}

export function changesSummary({ cells, others = [], compared, withinChance, date }: Changes): string {
  const byKind = groupBy([...cells, ...others], ({ kind }) => kind as string);
  const nouns = { regression: ['regression'], fix: ['fix', 'fixes'], missing: ['missing cell'], new: ['new cell'] };
  const parts = Object.entries(nouns).flatMap(([kind, [noun = '', plural]]) => {
    const some = byKind.get(kind);
    return some ? [count(some.length, noun, plural)] : [];
  });
  const moved = withinChance > 0 ? `; ${withinChance} moved within chance` : '';
  const lead = parts.join(', ') || (compared > 0 ? 'No change' : 'Nothing to compare');
  return `${lead}. ${count(compared, 'cell')} compared with ${dateText(date)}${moved}.`;
}
