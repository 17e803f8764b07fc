// The parts of a run that the terminal and Markdown say alike.
import { ERAS } from '../../core/protocol.ts';
import type { Cell, Run } from '../../core/results/run.ts';
import { groupBy } from '../../core/views.ts';
import {
  type Block,
  code,
  count,
  details,
  heading,
  list,
  paragraph,
  type Text,
  table,
  toned,
  verdict,
} from '../blocks.ts';
import { OUTCOME } from '../outcomes.ts';
import {
  CHANGE_TONE,
  cellId,
  changesSummary,
  changesTitle,
  ERA_TITLE,
  eraPairSpan,
  expectedText,
  outcomeText,
  VERDICT_TONE,
  versionsText,
} from './cells.ts';

const MOST_LISTED = 12;

export const verdictBlock = ({ verdict: { status, summary } }: Run): Block => verdict(VERDICT_TONE[status], summary);

/** The first few in the open, and the rest folded away. */
function folded<Item>(items: readonly Item[], show: (some: readonly Item[]) => Block): Block[] {
  const rest = items.slice(MOST_LISTED);
  if (rest.length === 0) return items.length > 0 ? [show(items)] : [];
  const more = paragraph(toned('muted', `And ${rest.length} more, which the page and --verbose list.`));
  return [show(items.slice(0, MOST_LISTED)), more, details('The others', [show(rest)])];
}

export function changeBlocks({ changes }: Run): Block[] {
  if (changes === undefined) return [];
  const items = changes.cells.map((change) => [
    toned(CHANGE_TONE[change.kind], change.kind),
    ' ',
    code(change.cell),
    ` ${change.summary}`,
    toned('muted', change.versions.length > 0 ? ` (changed with it: ${versionsText(change)})` : ''),
  ]);
  const others = (changes.others ?? []).map(({ kind, part, subject, summary }) => [
    toned(CHANGE_TONE[kind], kind),
    ` ${part}, ${subject}: ${summary}`,
  ]);
  const lists = [items, others].flatMap((some) => folded(some, list));
  return [heading(changesTitle(changes)), paragraph(changesSummary(changes)), ...lists];
}

function failingText(cell: Cell): Text {
  const expected = cell.asExpected ? '' : `, expected ${expectedText(cell)}`;
  const outcome = `${outcomeText(cell)}${cell.outcome === 'works' && cell.version ? ` on ${cell.version}` : ''}`;
  return [code(cellId(cell)), ' ', toned('bad', outcome), `${expected}. ${cell.reason ?? cell.expected.basis}`];
}

export function failingBlocks({ cells }: Run): Block[] {
  const failing = cells.filter(({ fails }) => fails);
  if (failing[0] === undefined) return [];
  return [
    heading(`Cells that fail the run: ${failing.length}`),
    ...folded(failing, (some) => list(some.map(failingText))),
    paragraph(['To run one again: ', code(failing[0].repeat)]),
  ];
}

export function notRunBlocks({ cells }: Run): Block[] {
  const byReason = groupBy(cells, ({ outcome, reason = '' }) => (outcome === 'not-run' ? reason : undefined));
  const items = [...byReason].map(([reason, some]) => `${count(some.length, 'cell')}: ${reason}`);
  return items.length > 0 ? [heading('Not run'), ...folded(items, list)] : [];
}

export function eraBlocks({ eras }: Run): Block[] {
  if (!eras.some(({ cells }) => cells > 0)) return [];
  const rows = ERAS.map((client) => [
    `${ERA_TITLE[client]} client`,
    ...ERAS.map((server): Text => {
      const pair = eras.find((one) => one.client === client && one.server === server);
      return pair ? [eraPairSpan(pair), pair.implied ? ' *' : ''] : '';
    }),
  ]);
  return [
    heading("Eras, against the spec's matrix"),
    table(['', ...ERAS.map((era) => `${ERA_TITLE[era]} server`)], rows),
    paragraph(toned('muted', '* The spec only implies this pair.')),
  ];
}

/** For each deployment and outcome, the clients that met it and the reason that the first of them gives. */
export function reasonBlocks({ cells }: Run): Block[] {
  const faulty = cells.filter(({ outcome }) => ['degraded', 'intermittent', 'broken'].includes(outcome));
  const rows = [...groupBy(faulty, ({ deployment, outcome }) => `${deployment} ${outcome}`).values()].map((alike) => {
    const { deployment, client, outcome, reason = '' } = alike[0] as Cell;
    return [
      deployment,
      OUTCOME[outcome].word,
      alike.length > 1 ? `${client} and ${alike.length - 1} more` : client,
      reason,
    ];
  });
  if (rows.length === 0) return [];
  return [
    details('Why cells are degraded, intermittent or broken', [
      table(['Deployment', 'Outcome', 'Clients', 'Reason, for the first'], rows),
    ]),
  ];
}
