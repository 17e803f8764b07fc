// Colour, wrapping and columns for a terminal.
import { styleText } from 'node:util';
import { type Column, isRight, type Span, spansOf, type Text, titleOf } from './blocks.ts';
import { printable } from './printable.ts';

export interface Terminal {
  width: number;
  stream?: NodeJS.WriteStream;
  verbose?: boolean;
}

const COLOUR = { good: 'green', warn: 'yellow', bad: 'red', calm: 'cyan', muted: 'dim' } as const;
const GAP = '  ';
const NARROWEST_COLUMN = 12;

export function terminalOf(stream: NodeJS.WriteStream, verbose = false): Terminal {
  const columns = stream.columns || Number(process.env.COLUMNS) || 110;
  return { width: Math.min(Math.max(columns, 40), 140), stream, verbose };
}

/** Node leaves the colour out where the stream is no terminal, or NO_COLOR is set. */
export function paint({ text, tone, style }: Span, { stream }: Terminal): string {
  if (stream === undefined || text.trim() === '') return text;
  const coloured = tone ? styleText(COLOUR[tone], text, { stream }) : text;
  return style === 'strong' ? styleText('bold', coloured, { stream }) : coloured;
}

const lengthOf = (line: readonly Span[]): number => line.reduce((sum, { text }) => sum + text.length, 0);

function trimmed(line: readonly Span[]): Span[] {
  const last = line.at(-1);
  if (last === undefined) return [];
  const text = last.text.trimEnd();
  return text === '' ? trimmed(line.slice(0, -1)) : [...line.slice(0, -1), { ...last, text }];
}

/** Breaks only at spaces, so that a long address stays whole and can be clicked. */
function breakLines(text: Text, width: number): Span[][] {
  let line: Span[] = [];
  const lines = [line];
  let used = 0;
  for (const span of spansOf(text)) {
    for (const [word] of printable(span.text)
      .replaceAll('\t', ' ')
      .matchAll(/\n|[^ \n]+ *| +/g)) {
      const mayBreak = line.at(-1)?.text.endsWith(' ') === true && word.trim() !== '';
      if (word === '\n' || (mayBreak && used + word.trimEnd().length > width)) {
        line = [];
        lines.push(line);
        used = 0;
      }
      if (word === '\n') continue;
      const last = line.at(-1);
      if (last && last.tone === span.tone && last.style === span.style) last.text += word;
      else line.push({ ...span, text: word });
      used += word.length;
    }
  }
  return lines.map(trimmed);
}

const painted = (line: readonly Span[], terminal: Terminal): string =>
  line.map((span) => paint(span, terminal)).join('');

/** Wrapped lines. The label leads the first, and the others hang beneath its end. */
export function wrap(text: Text, terminal: Terminal, label: Span = { text: '' }): string[] {
  const hang = ' '.repeat(label.text.length);
  return breakLines(text, terminal.width - hang.length).map((line, at) =>
    `${at === 0 ? paint(label, terminal) : hang}${painted(line, terminal)}`.trimEnd(),
  );
}

function widestIn(cells: readonly Text[], width: number): number {
  return cells.flatMap((cell) => breakLines(cell, width)).reduce((most, line) => Math.max(most, lengthOf(line)), 0);
}

/** Narrows the widest columns first, until the table fits or none can give more. */
function fitted(columns: readonly (readonly Text[])[], available: number): number[] {
  const natural = columns.map((cells) => widestIn(cells, Infinity));
  const least = columns.map((cells) => Math.min(widestIn(cells, NARROWEST_COLUMN), available >> 1));
  const under = (cap: number): number[] => natural.map((width, at) => Math.min(width, Math.max(cap, least[at] ?? 0)));
  let cap = available;
  while (cap > NARROWEST_COLUMN && under(cap).reduce((sum, width) => sum + width, 0) > available) cap--;
  return under(cap);
}

export function tableLines(
  columns: readonly Column[],
  rows: readonly (readonly Text[])[],
  terminal: Terminal,
): string[] {
  const titles = columns.map((column): Text => ({ text: titleOf(column), tone: 'muted' }));
  const all = columns.some(titleOf) ? [titles, ...rows] : rows;
  const byColumn = columns.map((_, at) => all.map((row) => row[at] ?? ''));
  const widths = fitted(byColumn, terminal.width - GAP.length * (columns.length - 1));
  return all.flatMap((row) => {
    const cells = widths.map((width, at) => breakLines(row[at] ?? '', width));
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, depth) => {
      const padded = cells.map((lines, at) => {
        const line = lines[depth] ?? [];
        const padding = ' '.repeat(Math.max(0, (widths[at] ?? 0) - lengthOf(line)));
        return isRight(columns[at]) ? padding + painted(line, terminal) : painted(line, terminal) + padding;
      });
      return padded.join(GAP).trimEnd();
    });
  });
}
