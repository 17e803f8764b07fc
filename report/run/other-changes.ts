// What changed besides the cells. Only what is the same in every run of an unchanged lab is compared.
import type { OtherChange } from '../../core/results/changes.ts';
import type { Finding } from '../../core/results/finding.ts';
import type { Run } from '../../core/results/run.ts';
import { isWhole } from './history.ts';

/** By subject, whether it is sound, and the word for that. What a run did not judge is left out. */
type States = Map<string, [isSound: boolean, word: string]>;

function flips(part: OtherChange['part'], before: States, after: States): OtherChange[] {
  return [...after].flatMap(([subject, [isSound, word]]): OtherChange[] => {
    const [wasSound = isSound, earlier] = before.get(subject) ?? [];
    if (wasSound === isSound) return [];
    return [{ part, subject, kind: isSound ? 'fix' : 'regression', summary: `${earlier} → ${word}` }];
  });
}

/** The deployments whose replies depend on the instance that a request happens to reach. */
function downToChance({ cells }: Run): Set<string> {
  return new Set(cells.filter(({ chance }) => chance).map(({ deployment }) => deployment));
}

/** A build on which a client cannot even open shows in the cells. */
function handovers(run: Run): States {
  const lucky = downToChance(run);
  const judged = (run.handover?.status === 'ran' ? run.handover.handovers : []).filter(
    ({ from, to, outcome }) => (outcome === 'holds' || outcome === 'breaks') && !lucky.has(from) && !lucky.has(to),
  );
  return new Map(
    judged.map(({ client, from, to, outcome }) => [
      `${client} clients from ${from} to ${to}`,
      [outcome === 'holds', outcome],
    ]),
  );
}

function walks({ gauntlet }: Run): States {
  const judged = (gauntlet?.status === 'ran' ? gauntlet.walks : []).filter(
    ({ verdict }) => verdict === 'pass' || verdict === 'fail',
  );
  return new Map(
    judged.map(({ client, behaviour, verdict }) => [`${client} on ${behaviour}`, [verdict === 'pass', verdict]]),
  );
}

const subjectOf = ({ rule, where }: Finding): string => `${rule} on ${where}`;

/** Whether a run showed each of these findings, where it walked every cell of the place that the finding is about. */
function findings(run: Run, sought: readonly Finding[]): States {
  const shown = new Set(run.observed.map(subjectOf));
  const lucky = downToChance(run);
  const isJudged = ({ where = '', rule }: Finding): boolean => {
    const own = run.cells.filter(({ client, deployment }) => client === where || deployment === where);
    const isWalked = isWhole(run) && own.length > 0 && own.every(({ outcome }) => outcome !== 'not-run');
    return isWalked && !lucky.has(where) && !run.untested.some((one) => one.rule === rule);
  };
  const subjects = sought.filter(isJudged).map(subjectOf);
  return new Map(subjects.map((subject) => [subject, shown.has(subject) ? [false, 'found'] : [true, 'not found']]));
}

/** Regressions first. */
export function otherChanges(earlier: Run, run: Run): OtherChange[] {
  const counted = [...earlier.findings, ...run.findings].filter(({ level }) => level !== 'advice');
  return [
    ...flips('finding', findings(earlier, counted), findings(run, counted)),
    ...flips('gauntlet', walks(earlier), walks(run)),
    ...flips('handover', handovers(earlier), handovers(run)),
  ].sort((one, other) => Number(one.kind === 'fix') - Number(other.kind === 'fix'));
}
