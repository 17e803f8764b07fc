import { clip } from '../../core/evidence.ts';
import type { DiffDocument, Difference, Flips } from '../../core/results/diff.ts';
import { groupBy } from '../../core/views.ts';
import {
  type Block,
  code,
  count,
  details,
  facts,
  findingBlocks,
  heading,
  list,
  right,
  type Text,
  table,
  toned,
  untestedBlocks,
  type View,
  verdict,
} from '../blocks.ts';

const MOST_ROWS = 12;
const MOST_CELL_CHARACTERS = 60;

function shown(value: string): Text {
  const line = value.replaceAll('\r', '\\r').replaceAll('\n', '\\n');
  return line === '' ? toned('muted', 'nothing') : code(clip(line, MOST_CELL_CHARACTERS));
}

function verdictOf({ comparisons, findings, isSameUrl, couldNotTell }: DiffDocument): Block {
  const changed = comparisons.filter(({ differences }) => differences.length > 0).length;
  const share = `${changed} of ${comparisons.length} exchanges`;
  if (isSameUrl) return verdict('warn', `Could not tell. ${couldNotTell} It disagrees with itself in ${share}.`);
  if (changed > 0) return verdict('bad', `The legacy lane changed: ${share} differ.`);
  const same = `The legacy lane is unchanged in all ${comparisons.length} exchanges`;
  const faults = findings.filter(({ level }) => level !== 'advice').length;
  if (faults > 0) return verdict('bad', `${same}, but the new build has ${count(faults, 'new fault')}.`);
  return couldNotTell === undefined ? verdict('good', `${same}.`) : verdict('warn', `Could not tell. ${couldNotTell}`);
}

/** A table of which only the first rows are in view. */
function folded(columns: Parameters<typeof table>[0], rows: Text[][]): Block[] {
  const rest = rows.slice(MOST_ROWS);
  const more = rest.length > 0 ? [details(`${rest.length} more`, [table(columns, rest)])] : [];
  return [table(columns, rows.slice(0, MOST_ROWS)), ...more];
}

function differenceBlocks({ comparisons }: DiffDocument): Block[] {
  const all = comparisons.flatMap(({ exchange, differences }) => differences.map((one) => ({ ...one, exchange })));
  const rows = [...groupBy(all, ({ where, change }) => `${change} ${where}`).values()].map((same) => {
    const first = same[0] as Difference & { exchange: string };
    const others = same.length > 1 ? ` and ${same.length - 1} more` : '';
    return [code(first.where), first.change, shown(first.old), shown(first.new), first.exchange + others];
  });
  return rows.length === 0 ? [] : [heading('Differences'), ...folded(['Where', 'Change', 'Old', 'New', 'In'], rows)];
}

function maskBlocks({ masked }: DiffDocument): Block[] {
  const rows = masked.map(({ where, reason, exchanges }) => [code(where), reason, String(exchanges)]);
  return rows.length === 0 ? [] : [heading('Masked'), ...folded(['Where', 'Why', right('Exchanges')], rows)];
}

function flipBlocks(title: string, { broke, fixed }: Flips, appeared: readonly string[] = []): Block[] {
  const lines = [
    ...broke.map((name) => [toned('bad', 'pass → fail '), code(name)]),
    ...appeared.map((name) => [toned('bad', 'untested → fail '), code(name)]),
    ...fixed.map((name) => [toned('good', 'fail → pass '), code(name)]),
  ];
  return lines.length === 0 ? [] : [heading(title), list(lines)];
}

function summary({ old, new: fresh, control, rules, conformance, masked }: DiffDocument): Block {
  const build = ({ url, era, versions }: DiffDocument['old']): string => `${url} (${era}: ${versions.join(', ')})`;
  const tally = ({ broke, fixed }: Flips): string => `${broke.length} broke, ${fixed.length} fixed`;
  const { where, change } = control.seen;
  const source = control.source === 'modern lane' ? 'on the modern lane' : 'in a planted change';
  const suite =
    conformance &&
    ('notRun' in conformance
      ? `not run. ${conformance.notRun}`
      : `${tally(conformance)}, of ${count(conformance.checks, 'check')}`);
  return facts([
    ['Old', build(old)],
    ['New', build(fresh)],
    ['Control', [`the same comparison saw a difference ${source}: `, code(where), ` ${change}`]],
    ['Masked', masked.length === 0 ? 'nothing' : count(masked.length, 'place')],
    ['Rules', tally(rules) + (rules.appeared.length > 0 ? `, ${rules.appeared.length} newly failing` : '')],
    ...(suite ? [['Official suite', suite] as const] : []),
  ]);
}

export function diffView(document: DiffDocument): View {
  const { rules, conformance, comparisons } = document;
  return {
    title: 'mcp-lab diff',
    blocks: [
      verdictOf(document),
      summary(document),
      ...differenceBlocks(document),
      ...maskBlocks(document),
      ...flipBlocks('Rules that flipped', rules, rules.appeared),
      ...(conformance && 'checks' in conformance ? flipBlocks('Official checks that flipped', conformance) : []),
      ...findingBlocks(document.findings),
      details('Each exchange compared', [list(comparisons.map(({ exchange }) => exchange))]),
      ...untestedBlocks(document.untested),
    ],
  };
}
