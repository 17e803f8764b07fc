import type { Cell, Run } from '../../core/results/run.ts';
import { ruleCases, type TestCase, toJunit } from '../junit.ts';
import { cellId, expectedText, outcomeText, versionsText } from './cells.ts';
import { failingRegressions, lostHandovers } from './review.ts';
import { sectionsOf } from './sections.ts';

function cellCase(cell: Cell): TestCase {
  const named = { suite: `matrix.${cell.deployment}`, name: cellId(cell) };
  if (cell.outcome === 'not-run') return { ...named, status: 'skipped', message: cell.reason };
  if (cell.accepted !== undefined) return { ...named, status: 'skipped', message: `Accepted: ${cell.accepted}` };
  if (!cell.fails)
    return { ...named, status: 'passed', message: cell.outcome === 'works' ? '' : `${outcomeText(cell)}, as expected` };
  const message = `${outcomeText(cell)}; expected ${expectedText(cell)}`;
  return {
    ...named,
    status: 'failure',
    message,
    detail: [cell.reason, cell.expected.basis, cell.repeat].filter(Boolean).join('\n'),
  };
}

export function runToJunit(run: Run): string {
  const regressed = failingRegressions(run);
  const { status, summary } = run.verdict;
  const overall = ({ ok: 'passed', faulty: 'failure', 'could-not-tell': 'error' } as const)[status];
  return toJunit('mcp-lab run', [
    { suite: 'run', name: 'verdict', status: overall, message: summary },
    ...(run.changes?.cells ?? [])
      .filter(({ cell }) => regressed.has(cell))
      .map(
        (change): TestCase => ({
          suite: 'baseline',
          name: change.cell,
          status: 'failure',
          message: change.summary,
          detail: versionsText(change),
        }),
      ),
    ...lostHandovers(run).map(
      ({ subject, summary: message }): TestCase => ({ suite: 'baseline', name: subject, status: 'failure', message }),
    ),
    ...run.cells.map(cellCase),
    ...sectionsOf(run).flatMap(({ cases }) => cases),
    ...ruleCases(run),
  ]);
}
