import type { Run } from '../core/results/run.ts';
import { count } from '../report/blocks.ts';

function faultsIn({ cells, findings, deviations }: Run): string[] {
  const failing = cells.filter(({ fails }) => fails);
  const unexpected = failing.filter(({ asExpected }) => !asExpected).length;
  const lossy = failing.length - unexpected;
  const serious = findings.filter(({ level }) => level !== 'advice').length;
  const stale = deviations.filter(({ status }) => status === 'stale').map(({ id }) => id);
  return [
    unexpected > 0 && `${count(unexpected, 'cell is', 'cells are')} not as the spec predicts.`,
    lossy > 0 && `${count(lossy, 'cell loses', 'cells lose')} calls, features or the newer era.`,
    serious > 0 && `${count(serious, 'violation or hazard', 'violations or hazards')} found.`,
    stale.length > 0 && `No longer seen, so remove from the known deviations: ${stale.join(', ')}.`,
  ].filter((fault) => fault !== false);
}

/** A known fault outranks a doubt, and a doubt outranks a pass. `obstacles` say what could not be judged. */
export function verdictOf(run: Run, obstacles: readonly string[]): Run['verdict'] {
  const others = obstacles.length > 1 ? ` Nor for ${obstacles.length - 1} more.` : '';
  const doubts = obstacles.slice(0, 1).map((obstacle) => `Could not tell for ${obstacle}${others}`);
  const faults = faultsIn(run);
  if (faults.length > 0) return { status: 'faulty', summary: [...faults, ...doubts].join(' ') };
  if (doubts[0]) return { status: 'could-not-tell', summary: doubts[0] };

  const ran = run.cells.filter(({ outcome }) => outcome !== 'not-run');
  const left = run.cells.length - ran.length;
  if (ran.length === 0 && (left > 0 || !run.servers.some(({ probe }) => probe))) {
    return { status: 'could-not-tell', summary: `No cell could be run. ${run.cells[0]?.reason ?? ''}`.trim() };
  }
  const accepted = ran.filter((cell) => cell.accepted !== undefined).length;
  const sentences = [
    ran.length === 0
      ? 'Nothing is wrong in the stages that ran.'
      : `${count(ran.length - accepted, 'cell is', 'cells are')} as expected.`,
    accepted > 0 && `${count(accepted, 'other is', 'others are')} accepted.`,
    left > 0 && `${count(left, 'cell was', 'cells were')} not run.`,
  ];
  return { status: 'ok', summary: sentences.filter(Boolean).join(' ') };
}
