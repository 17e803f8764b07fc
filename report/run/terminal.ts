import type { Cell, Run, RunClient } from '../../core/results/run.ts';
import { acceptedBlocks, type Block, findingBlocks, heading, paragraph, type Span, strong, toned } from '../blocks.ts';
import { paint, type Terminal } from '../layout.ts';
import { OUTCOME, outcomeSpan } from '../outcomes.ts';
import { printable } from '../printable.ts';
import { blocksToTerminal } from '../terminal.ts';
import { axesOf, cellId, cellsById, tally } from './cells.ts';
import { sectionsOf } from './sections.ts';
import { changeBlocks, eraBlocks, failingBlocks, notRunBlocks, reasonBlocks, verdictBlock } from './summary.ts';

const WIDEST_NAME = 34;
const ROOMY_COLUMN = 5;
const TIGHT_COLUMN = 3;

const oneLine = (text: string): string => printable(text).replace(/\s/g, ' ');

function mark(cell: Cell | undefined, width: number): Span {
  if (cell === undefined) return { text: ''.padEnd(width) };
  const { symbol, tone } = OUTCOME[cell.outcome];
  const rate = Math.min(99, Math.max(1, Math.round((100 * cell.succeeded) / cell.journeys)));
  const text = `${symbol}${cell.outcome === 'intermittent' && width >= ROOMY_COLUMN ? rate : ''}`;
  return cell.fails
    ? { text: `${text}!`.padEnd(width), tone: 'bad', style: 'strong' }
    : toned(tone, text.padEnd(width));
}

/** Each client's name on a line of its own, with a rule that runs down to its column. */
function stairs(clients: readonly RunClient[], indent: number, width: number, terminal: Terminal): string[] {
  const steps = clients.map(({ name }, at) => {
    const column = indent + at * width;
    const rules = `┐${'│'.padStart(width).repeat(clients.length - at - 1)}`;
    return `${`${oneLine(name)} `.padStart(column - 1)}${paint(toned('muted', `─${rules}`), terminal)}`;
  });
  return steps.reverse();
}

function matrixLines(run: Run, terminal: Terminal): string[] {
  const { eras, groups } = axesOf(run, run.cells);
  const clients = eras.flatMap(([, some]) => some);
  const names = [...groups.flatMap(([, some]) => some), ...clients].map(({ name }) => oneLine(name).length);
  const indent = Math.min(WIDEST_NAME, Math.max(12, ...names)) + 4;
  const room = terminal.width - indent;
  const width = Math.max(TIGHT_COLUMN, Math.min(ROOMY_COLUMN, Math.floor(room / clients.length)));
  const perPage = Math.max(1, Math.floor(room / width));
  const cells = cellsById(run);
  const lines: string[] = [];
  for (let first = 0; first < clients.length; first += perPage) {
    const page = clients.slice(first, first + perPage);
    lines.push(...stairs(page, indent, width, terminal));
    for (const [title, deployments] of groups) {
      lines.push(
        paint(strong(title.padEnd(indent)), terminal) +
          paint(toned('muted', '│'.padEnd(width).repeat(page.length).trimEnd()), terminal),
      );
      for (const { name } of deployments) {
        const label = `  ${oneLine(name)}`;
        const marks = page.map((client) =>
          paint(mark(cells.get(cellId({ client: client.name, deployment: name })), width), terminal),
        );
        const lead = label.length < indent ? label.padEnd(indent) : `${label}\n${' '.repeat(indent)}`;
        lines.push(`${lead}${marks.join('')}`.trimEnd());
      }
    }
    lines.push('');
  }
  return lines;
}

function legend(): Block {
  const outcomes = (Object.keys(OUTCOME) as Cell['outcome'][]).flatMap((outcome) => [outcomeSpan(outcome), '  ']);
  return paragraph([...outcomes, toned('bad', '! fails the run')]);
}

/** The verdict comes last, where the eye rests when the command ends. */
export function runToTerminal(run: Run, terminal: Terminal): string {
  const sections = sectionsOf(run).flatMap(({ title, summary, blocks }) => [
    heading(title),
    ...(terminal.verbose ? [paragraph(summary), ...blocks] : [paragraph(summary)]),
  ]);
  const matrix = matrixLines(run, terminal);
  const hasRates = matrix.some((line) => /≈\d/.test(line));
  const hint = hasRates ? ' A figure is the percentage of journeys that succeeded.' : '';
  const blocks = [
    ...(run.cells.length > 0 ? [legend(), paragraph([`${tally(run.cells)}.`, toned('muted', hint)])] : []),
    ...reasonBlocks(run),
    ...eraBlocks(run),
    ...sections,
    ...notRunBlocks(run),
    ...findingBlocks(run.findings),
    ...failingBlocks(run),
    ...acceptedBlocks(run.accepted),
    ...changeBlocks(run),
    verdictBlock(run),
  ];
  return [...matrix, blocksToTerminal(blocks, terminal)].join('\n');
}
