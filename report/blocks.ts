// A command describes its answer once, as blocks. The terminal, Markdown and the page each render them, and each
// escapes the text, so a block may hold anything that came from the wire.
import type { Accepted, Evidence, Finding, Untested } from '../core/results/finding.ts';
import type { PlanResult } from '../core/results/rehearsal.ts';
import { groupBy } from '../core/views.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'calm' | 'muted';

export interface Span {
  text: string;
  tone?: Tone;
  style?: 'code' | 'strong';
  /** An https address, or a path relative to the report. Anything else is not linked. */
  href?: string;
}

export type Text = string | Span | readonly (string | Span)[];
export type Column = string | { title: string; align: 'right' };

/** A table of outcomes. On the page, a cell opens its blocks. */
export interface Grid {
  type: 'grid';
  /** Unique on the page, since links to its cells are made from it. */
  id: string;
  corner: string;
  columns: readonly string[];
  rows: readonly { title: string; about?: string; cells: readonly ({ label: Span; blocks: Block[] } | null)[] }[];
}

export interface Bar {
  /** Neighbours that share it stand under one title. */
  group: string;
  label: string;
  value: number;
  /** Drawn as a whisker: an interval, or a range of percentiles. */
  range?: readonly [number, number];
  /** The value and its sample size, in words. */
  text: string;
  tone: Tone;
}

/** Only the page draws these, so the blocks around one have to say whatever matters in it. */
export type Figure =
  | { type: 'charts'; charts: readonly { title: string; note: string; most: number; bars: readonly Bar[] }[] }
  | { type: 'timeline'; plan: PlanResult }
  | { type: 'exchanges'; exchanges: readonly Evidence[] };

export type Block =
  | { type: 'verdict'; tone: Tone; text: string }
  | { type: 'heading'; text: string }
  | { type: 'paragraph'; text: Text }
  | { type: 'list'; items: readonly Text[] }
  | { type: 'facts'; facts: readonly (readonly [label: string, value: Text])[] }
  | { type: 'table'; columns: readonly Column[]; rows: readonly (readonly Text[])[] }
  | { type: 'code'; text: string }
  | { type: 'findings'; findings: readonly Finding[] }
  /** Folded away in Markdown and on the page. The terminal shows it only with --verbose. */
  | { type: 'details'; summary: string; blocks: readonly Block[] }
  | Grid
  | Figure;

export interface View {
  title: string;
  blocks: readonly Block[];
}

export const verdict = (tone: Tone, text: string): Block => ({ type: 'verdict', tone, text });
export const heading = (text: string): Block => ({ type: 'heading', text });
export const paragraph = (text: Text): Block => ({ type: 'paragraph', text });
export const list = (items: readonly Text[]): Block => ({ type: 'list', items });
export const facts = (pairs: readonly (readonly [string, Text])[]): Block => ({ type: 'facts', facts: pairs });
export const codeBlock = (text: string): Block => ({ type: 'code', text });
export const details = (summary: string, blocks: readonly Block[]): Block => ({ type: 'details', summary, blocks });
export const code = (text: string): Span => ({ text, style: 'code' });
export const strong = (text: string): Span => ({ text, style: 'strong' });
export const toned = (tone: Tone, text: string): Span => ({ text, tone });
export const right = (title: string): Column => ({ title, align: 'right' });

/** A table without the columns that are empty in every row, and so nothing where there are no rows. */
export function sparseTable(columns: readonly Column[], rows: readonly (readonly Text[])[]): Block[] {
  const isUsed = columns.map((_, at) => rows.some((row) => spansOf(row[at] ?? '').some(({ text }) => text !== '')));
  const used = <Item>(items: readonly Item[]): Item[] => items.filter((_, at) => isUsed[at]);
  return rows.length === 0 ? [] : [table(used(columns), rows.map(used))];
}

export function table(columns: readonly Column[], rows: readonly (readonly Text[])[]): Block {
  return { type: 'table', columns, rows };
}

export function gridAsTable({ corner, columns, rows }: Grid): Block {
  return table(
    [corner, ...columns],
    rows.map(({ title, cells }) => [title, ...cells.map((cell) => cell?.label ?? '')]),
  );
}

export function spansOf(text: Text): Span[] {
  return [text].flat().map((part) => (typeof part === 'string' ? { text: part } : part));
}

export const titleOf = (column: Column): string => (typeof column === 'string' ? column : column.title);
export const isRight = (column: Column | undefined): boolean => typeof column === 'object';

/** A results file may come from anywhere, so it must not be able to link to a script or to another host's share. */
export function safeLink(href: string | undefined): string | undefined {
  return href !== undefined && /^(https:\/\/[^\s<>]+|#[^\s<>]*|[\w-][\w./%+@-]*)$/.test(href) ? href : undefined;
}

export const LEVEL_TONE = { violation: 'bad', hazard: 'warn', advice: 'calm' } as const;

/** The findings under a heading, the gravest first. Nothing when there are none. */
export function findingBlocks(findings: readonly Finding[], title = 'Findings'): Block[] {
  const order = Object.keys(LEVEL_TONE);
  const sorted = findings.toSorted((one, other) => order.indexOf(one.level) - order.indexOf(other.level));
  return findings.length === 0 ? [] : [heading(title), { type: 'findings', findings: sorted }];
}

/** One line for what went untested, by family, with each rule's reason folded beneath it. */
export function untestedBlocks(untested: readonly Untested[]): Block[] {
  if (untested.length === 0) return [];
  const byReason = [...groupBy(untested, ({ reason }) => reason)];
  const families = [...groupBy(untested, ({ rule }) => rule.split('/')[0])].map(([family, rules]) =>
    rules.length === 1 ? rules[0]?.rule : `${family}/* (${rules.length})`,
  );
  const line = byReason.length === 1 ? `${byReason[0]?.[0]}` : `${families.join(', ')}.`;
  const rows = byReason.map(([reason, rules]) => [rules.flatMap(({ rule }) => [code(rule), ' ']), reason]);
  return [
    paragraph([strong(`Untested: ${count(untested.length, 'rule')}. `), toned('muted', line)]),
    details('Why each rule went untested', [table(['Rules', 'Why'], rows)]),
  ];
}

const ACCEPTED_STATUS = {
  matched: toned('calm', 'accepted'),
  stale: toned('bad', 'stale: remove it'),
  untested: toned('muted', 'untested'),
} as const;

export function acceptedBlocks(accepted: readonly Accepted[] = []): Block[] {
  if (accepted.length === 0) return [];
  const stale = accepted.filter(({ status }) => status === 'stale').length;
  const rows = accepted.map(({ entry, status, reason }) => [code(entry), ACCEPTED_STATUS[status], reason]);
  return [
    heading('Accepted findings'),
    ...(stale > 0 ? [verdict('bad', `Accepted but no longer found: ${stale}. That fails this check.`)] : []),
    table(['Entry', 'Status', 'Reason'], rows),
  ];
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // The first use of a locale loads its data, which a short command would notice.
  return `${amount < 1000 ? amount : amount.toLocaleString('en')} ${amount === 1 ? noun : plural}`;
}

/** Never rounds a share that is neither to 0% or 100%. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return '<1%';
  return share < 1 && share >= 0.995 ? '>99%' : `${Math.round(share * 100)}%`;
}
