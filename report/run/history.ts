// results.json remembers how every cell of its lab last ran, so that a partial run, or a run of another lab into the
// same folder, loses nothing and the next whole run is compared with the right thing.
import type { CellRecord, Change, Changes, LabHistory } from '../../core/results/changes.ts';
import type { Run } from '../../core/results/run.ts';
import { CHANGE_TONE, cellId, cellsById, outcomeText } from './cells.ts';
import { compare } from './compare.ts';
import { sightingsOf } from './sightings.ts';

const MOST_CHANGES = 5;
const MOST_LABS = 4;

export const isWhole = ({ provenance, cells }: Run): boolean => provenance.only === undefined && cells.length > 0;

function emptyHistory(lab: string, { provenance: { date } }: Run): LabHistory {
  return { lab, since: date, latest: date, runs: 0, whole: false, records: [] };
}

/** A file's histories, its own lab's first, with the file's cells folded in so that each stands alone. */
export function historiesIn(run: Run, lab: string): [LabHistory, ...LabHistory[]] {
  const [own = { ...emptyHistory(lab, run), runs: 1, whole: isWhole(run) }, ...others] = run.history ?? [];
  const records = new Map(own.records.map((record) => [record.cell, record]));
  for (const [cell, last] of sightingsOf(run)) {
    records.set(cell, { cell, changes: records.get(cell)?.changes ?? [], last });
  }
  return [{ ...own, records: [...records.values()] }, ...others];
}

/** Cells are called new or missing only where both runs asked for them, and a baseline with none in common has none. */
export function changesSince(earlier: LabHistory, run: Run, against: Changes['against']): Changes {
  const seen = new Map(earlier.records.flatMap(({ cell, last }) => (last ? [[cell, last]] : [])));
  const present = new Set(earlier.records.filter(({ last, missing }) => last && !missing).map(({ cell }) => cell));
  const now = sightingsOf(run);
  const { compared, withinChance, changes } = compare(seen, now);
  const cells = cellsById(run);
  const note = (id: string, kind: Change['kind'], summary: string): void => {
    if ((against === 'last-run' || compared > 0) && !changes.has(id)) changes.set(id, { kind, summary, versions: [] });
  };
  for (const [id, sighting] of now) if (earlier.whole && !present.has(id)) note(id, 'new', outcomeText(sighting));
  for (const id of present) {
    const cell = cells.get(id);
    if (cell?.outcome === 'not-run') note(id, 'missing', `not run: ${cell.reason ?? 'no reason was given'}`);
    else if (cell === undefined && isWhole(run)) note(id, 'missing', 'no longer in the lab');
  }
  const order = Object.keys(CHANGE_TONE);
  const listed = [...changes]
    .map(([cell, change]) => ({ cell, ...change }))
    .sort((one, other) => order.indexOf(one.kind) - order.indexOf(other.kind));
  return { against, date: earlier.latest, compared, withinChance, cells: listed };
}

function extended(earlier: LabHistory, run: Run, changes: Changes['cells']): LabHistory {
  const { date } = run.provenance;
  const known = new Map(earlier.records.map((record) => [record.cell, record]));
  const changed = new Map(changes.map(({ cell, ...change }) => [cell, { ...change, date }]));
  const records = run.cells.map((cell): CellRecord => {
    const id = cellId(cell);
    const { changes: older = [], last } = known.get(id) ?? {};
    known.delete(id);
    const change = changed.get(id);
    const record = { cell: id, changes: (change ? [change, ...older] : older).slice(0, MOST_CHANGES) };
    return cell.outcome === 'not-run' && last ? { ...record, last, missing: true } : record;
  });
  const carried = isWhole(run) ? [] : [...known.values()];
  return {
    ...earlier,
    latest: date,
    runs: earlier.runs + 1,
    whole: earlier.whole || isWhole(run),
    records: [...records.filter((record) => record.last || record.changes.length > 0), ...carried],
  };
}

/** Continues the newest history of this lab that the earlier files hold. */
export function remember(run: Run, lab: string, previous?: Run, baseline?: Run): Pick<Run, 'history' | 'changes'> {
  const inFolder = previous ? historiesIn(previous, lab) : [];
  const [earlier] = [...inFolder, ...(baseline ? historiesIn(baseline, lab) : [])]
    .filter((history) => history.lab === lab)
    .sort((one, other) => other.latest.localeCompare(one.latest));
  const changes = earlier && changesSince(earlier, run, 'last-run');
  const own = extended(earlier ?? emptyHistory(lab, run), run, changes?.cells ?? []);
  return { changes, history: [own, ...inFolder.filter((history) => history.lab !== lab)].slice(0, MOST_LABS) };
}
