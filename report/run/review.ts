import { createHash } from 'node:crypto';
import picomatch from 'picomatch';
import type { OtherChange } from '../../core/results/changes.ts';
import type { Accepted, Finding } from '../../core/results/finding.ts';
import type { Cell, Run } from '../../core/results/run.ts';
import { type Acceptance, acceptFindings, type CellAcceptance, hasStaleEntry, type RuleAcceptance } from '../accept.ts';
import { count } from '../blocks.ts';
import { cellId } from './cells.ts';
import { changesSince, historiesIn, isWhole, remember } from './history.ts';
import { otherChanges } from './other-changes.ts';

export interface Review {
  /** What tells this lab from another: the path of its file, or the URL without credentials. */
  lab: string;
  /** The results that are about to be replaced. */
  previous?: Run | undefined;
  baseline?: Run | undefined;
  acceptances?: readonly Acceptance[] | undefined;
  /** Judges the run once accepted cells and findings are out of it. */
  verdictOf(run: Run): Run['verdict'];
}

function regressions({ changes }: Run): Set<string> {
  const cells = changes?.against === 'baseline' ? changes.cells : [];
  return new Set(cells.filter(({ kind }) => kind === 'regression').map(({ cell }) => cell));
}

/** The cells that fail the run by being worse than in the baseline. */
export function failingRegressions(run: Run): Set<string> {
  const failing = regressions(run);
  for (const cell of run.cells) if (cell.accepted !== undefined) failing.delete(cellId(cell));
  return failing;
}

/** A new finding or a failed walk fails the run by itself, unless it is accepted. Nothing else judges a handover. */
export function lostHandovers({ changes }: Run): OtherChange[] {
  const others = changes?.against === 'baseline' ? (changes.others ?? []) : [];
  return others.filter(({ part, kind }) => part === 'handover' && kind === 'regression');
}

function statusOf(named: readonly Cell[], matched: readonly Cell[], isPartial: boolean): Accepted['status'] {
  if (matched.length > 0) return 'matched';
  const mayStillMatch = named.some(({ outcome, chance }) => outcome === 'not-run' || chance);
  return isPartial || mayStillMatch ? 'untested' : 'stale';
}

/** Findings that only accepted cells show go with them. */
function findingsLeft({ findings, observed, cells, servers, deployments }: Run): Finding[] {
  const keyOf = (finding: Finding | undefined): string => `${finding?.where} ${finding?.rule}`;
  const keys = (positions: number[]): Set<string> => new Set(positions.map((at) => keyOf(observed[at])));
  const specimens = new Set(deployments.filter(({ specimen }) => specimen).map(({ name }) => name));
  const counts = ({ accepted, fails, deployment }: Cell): boolean =>
    accepted === undefined && (fails || !specimens.has(deployment));
  const excused = keys(cells.flatMap((cell) => (cell.accepted === undefined ? [] : cell.findings)));
  const standing = keys([
    ...cells.filter(counts).flatMap((cell) => cell.findings),
    ...servers.flatMap(({ probe, specimen }) => (probe && !specimen ? probe.findings : [])),
  ]);
  return findings.filter((finding) => !excused.has(keyOf(finding)) || standing.has(keyOf(finding)));
}

function acceptCells(run: Run, entries: readonly CellAcceptance[], isPartial: boolean): Run {
  if (entries.length === 0) return run;
  const regressed = regressions(run);
  const reasons = new Map<Cell, string>();
  const accepted = entries.map(({ cell: glob, outcome, reason }): Accepted => {
    const isNamed = picomatch(glob, { nocase: true });
    const named = run.cells.filter((cell) => isNamed(cellId(cell)));
    const matched = named.filter(
      (cell) => (cell.fails || regressed.has(cellId(cell))) && cell.outcome === (outcome ?? cell.outcome),
    );
    for (const cell of matched) reasons.set(cell, reason);
    return {
      entry: outcome ? `${glob} ${outcome}` : glob,
      reason,
      status: statusOf(named, matched, isPartial),
      findings: [],
    };
  });
  const cells = run.cells.map((cell) =>
    reasons.has(cell) ? { ...cell, fails: false, accepted: reasons.get(cell) } : cell,
  );
  return { ...run, cells, findings: findingsLeft({ ...run, cells }), accepted: [...(run.accepted ?? []), ...accepted] };
}

/** Whether everything ran that could have shown the finding: its cells, and the stage that judges its family of rules. */
function wasSought({ cells, load, rehearsals, gauntlet }: Run, { rule, where }: RuleAcceptance): boolean {
  const stages = Object.entries({ 'load/': load, 'rehearsal/': rehearsals, 'client/': gauntlet });
  const isThere = ({ client, deployment }: Cell): boolean =>
    where === undefined || [client, deployment].some((name) => name.toLowerCase() === where.toLowerCase());
  return (
    stages.every(([family, stage]) => !rule.startsWith(family) || stage?.status === 'ran') &&
    !cells.some((cell) => cell.outcome === 'not-run' && isThere(cell))
  );
}

function finalVerdict(run: Run, own: Run['verdict']): Run['verdict'] {
  const regressed = failingRegressions(run).size + lostHandovers(run).length;
  const problems = [
    ...(regressed > 0 ? [`${count(regressed, 'regression')} since the baseline.`] : []),
    ...(hasStaleEntry(run) ? ['An accepted finding no longer matches.'] : []),
  ];
  if (problems.length > 0) {
    return { status: 'faulty', summary: [...problems, ...(own.status === 'ok' ? [] : [own.summary])].join(' ') };
  }
  const isUncompared = own.status === 'ok' && run.changes?.against === 'baseline' && run.changes.compared === 0;
  const summary = 'No cell ran both here and in the baseline, so nothing could be compared.';
  return isUncompared ? { status: 'could-not-tell', summary } : own;
}

/** Adds what changed, the history and the accepted findings to a run, and settles its verdict. */
export function reviewRun(judged: Run, { previous, baseline, acceptances = [], verdictOf, ...review }: Review): Run {
  const lab = createHash('sha256').update(review.lab).digest('hex').slice(0, 12);
  const remembered = { ...judged, ...remember(judged, lab, previous, baseline) };
  if (baseline) remembered.changes = changesSince(historiesIn(baseline, lab)[0], judged, 'baseline');
  const isPartial = !isWhole(judged) || judged.verdict.status === 'could-not-tell';
  const cellEntries = acceptances.filter((entry) => 'cell' in entry);
  const run = acceptCells(
    acceptFindings(remembered, acceptances, (entry) => !isPartial && wasSought(judged, entry)),
    cellEntries,
    isPartial,
  );
  const earlier = baseline ?? (previous?.history?.[0]?.lab === lab ? previous : undefined);
  if (earlier && run.changes) run.changes = { ...run.changes, others: otherChanges(earlier, run) };
  return { ...run, verdict: finalVerdict(run, verdictOf(run)) };
}
