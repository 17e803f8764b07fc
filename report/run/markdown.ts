import type { Cell, Run, RunClient } from '../../core/results/run.ts';
import { groupBy } from '../../core/views.ts';
import {
  acceptedBlocks,
  type Block,
  details,
  findingBlocks,
  heading,
  paragraph,
  strong,
  type Text,
  table,
} from '../blocks.ts';
import { toMarkdown } from '../markdown.ts';
import { OUTCOME } from '../outcomes.ts';
import { axesOf, cellId, cellsById, directCells, featuresIn, tally } from './cells.ts';
import { provenanceBlocks } from './provenance.ts';
import { sectionsOf } from './sections.ts';
import { changeBlocks, eraBlocks, failingBlocks, notRunBlocks, reasonBlocks, verdictBlock } from './summary.ts';

/** GitHub has no colour but that of emoji. */
const EMOJI = { works: '✅', degraded: '🔽', intermittent: '🟡', refused: '➖', broken: '❌', 'not-run': '❔' };
/** More than this and GitHub scrolls the table sideways. */
const MOST_COLUMNS = 6;

function cellText(cell: Cell | undefined): Text {
  if (cell === undefined) return '';
  const rate = cell.outcome === 'intermittent' ? ` ${cell.succeeded}/${cell.journeys}` : '';
  const text = `${EMOJI[cell.outcome]}\u00a0${OUTCOME[cell.outcome].word}${rate}`;
  return cell.fails ? strong(`${text} (fails)`) : text;
}

/** Whole eras share a table while they fit, and an era that is too wide is split evenly. */
function columnSets(eras: readonly [string, RunClient[]][]): { titles: string[]; clients: RunClient[] }[] {
  const sets: { titles: string[]; clients: RunClient[] }[] = [];
  for (const [title, clients] of eras) {
    const size = Math.ceil(clients.length / Math.ceil(clients.length / MOST_COLUMNS));
    for (let at = 0; at < clients.length; at += size) {
      const some = clients.slice(at, at + size);
      const last = sets.at(-1);
      if (last && last.clients.length + some.length <= MOST_COLUMNS) {
        last.titles.push(title.toLowerCase());
        last.clients.push(...some);
      } else sets.push({ titles: [title], clients: some });
    }
  }
  return sets;
}

function matrixBlocks(run: Run): Block[] {
  if (run.cells.length === 0) return [];
  const { eras, groups } = axesOf(run, run.cells);
  const cells = cellsById(run);
  const tables = columnSets(eras).flatMap(({ titles, clients }) => {
    const rows = groups.flatMap(([title, deployments]) => [
      [strong(title), ...clients.map(() => '')],
      ...deployments.map(({ name: deployment, specimen }) => [
        specimen ? `${deployment}\u00a0†` : deployment,
        ...clients.map(({ name: client }) => cellText(cells.get(cellId({ client, deployment })))),
      ]),
    ]);
    return [
      heading(`${titles.join(' and ')} clients`),
      table(['Deployment', ...clients.map(({ name }) => name)], rows),
    ];
  });
  const legend = Object.entries(OUTCOME).map(([outcome, { word, meaning }]) => [
    `${EMOJI[outcome as Cell['outcome']]}\u00a0${word}`,
    outcome === 'intermittent' ? `${meaning} The figure counts those that succeeded.` : meaning,
  ]);
  const described = run.deployments.flatMap(({ name, about }) => (about ? [[name, about]] : []));
  return [
    ...tables,
    heading('Key'),
    table(['Outcome', 'Meaning'], legend),
    ...(run.deployments.some(({ specimen }) => specimen)
      ? [paragraph('† A specimen: faulty on purpose, and expected to fail as shown.')]
      : []),
    ...(described.length > 0
      ? [details('What each deployment is', [table(['Deployment', 'What it is'], described)])]
      : []),
    ...reasonBlocks(run),
  ];
}

/** For each server on its own, with how many clients each feature worked, of those with which it was tried. */
function featureBlocks(run: Run): Block[] {
  const cells = directCells(run);
  const features = featuresIn(run);
  const rows = [...groupBy(cells, ({ deployment }) => deployment)].map(([deployment, own]) => [
    deployment,
    ...features.map((feature) => {
      const tried = own.map((cell) => cell.features[feature]).filter((status) => status && status !== 'not-offered');
      const worked = tried.filter((status) => status === 'works').length;
      return tried.length === 0
        ? 'untried'
        : `${worked === tried.length ? EMOJI.works : EMOJI.broken}\u00a0${worked}/${tried.length}`;
    }),
  ]);
  if (features.length === 0) return [];
  return [
    heading('Features'),
    paragraph('With how many clients each worked, of those that could use it there.'),
    table(['Deployment', ...features], rows),
  ];
}

export function runToMarkdown(run: Run): string {
  const blocks = [
    verdictBlock(run),
    paragraph(`${tally(run.cells)}.`),
    ...changeBlocks(run),
    ...failingBlocks(run),
    ...findingBlocks(run.findings),
    ...acceptedBlocks(run.accepted),
    ...eraBlocks(run),
    ...matrixBlocks(run),
    ...notRunBlocks(run),
    ...featureBlocks(run),
    ...sectionsOf(run).flatMap(({ title, summary, blocks: body }): Block[] => [
      heading(title),
      paragraph(summary),
      ...(body.length > 0 ? [details('In full', body)] : []),
    ]),
    heading('Provenance'),
    ...provenanceBlocks(run),
  ];
  return toMarkdown({ title: 'MCP compatibility matrix', blocks });
}
