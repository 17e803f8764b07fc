import { toHar } from '../../core/capture/har.ts';
import { Redactor } from '../../core/capture/redact.ts';
import { CouldNotTell } from '../../core/errors.ts';
import type { Walk } from '../../core/results/gauntlet.ts';
import type { KnownDeviations } from '../deviations.ts';
import { clientsOf, type MatrixClient } from '../matrix/clients.ts';
import type { StageContext, StageResult } from '../stages/stage.ts';
import { BEHAVIOUR_SUMMARIES, BEHAVIOURS } from './behaviours.ts';
import { type Course, openCourse } from './course.ts';
import { judgeAttempts } from './verdict.ts';
import { attemptAll, walkControls } from './walk.ts';

const faultsOf = ({ findings }: Walk): Walk['findings'] => findings.filter(({ level }) => level !== 'advice');

function withDeviations(client: string, walks: Walk[], deviations: KnownDeviations): Walk[] {
  const rules = walks.flatMap(faultsOf).map(({ rule }) => rule);
  const known = deviations.explain({ place: 'gauntlet', subjects: [client], rules });
  return walks.map((walk) => {
    const entries = faultsOf(walk).map(({ rule }) => known.find((entry) => entry.rule === rule));
    return entries[0] && entries.every(Boolean) ? { ...walk, deviation: entries[0].id, asExpected: true } : walk;
  });
}

function unwalked(client: string, verdict: Walk['verdict'], detail: string): Walk[] {
  return BEHAVIOURS.map(({ id }) => ({ client, behaviour: id, verdict, detail, findings: [], asExpected: true }));
}

async function walksOf(client: MatrixClient, course: Course, context: StageContext): Promise<Walk[]> {
  const { summary, profile, own, notRun, walker } = client;
  const { name, era } = summary;
  if (notRun !== undefined) return unwalked(name, 'untested', notRun);
  if (profile.transport === 'http-sse') return unwalked(name, 'not-applicable', 'It speaks only HTTP+SSE.');
  if (own) await context.launcher.prepare(own);
  const redactor = new Redactor({ secrets: context.lab.secrets });
  const raw = await attemptAll(course, era, walker, context.signal).finally(() => walker.close());
  const attempts = raw.map((attempt) => ({ ...attempt, trace: redactor.trace(attempt.trace) }));
  for (const { behaviour, trace } of attempts) {
    if (trace.length > 0) context.save(`traces/gauntlet/${name}/${behaviour.id}.har`, toHar(trace));
  }
  const walks = judgeAttempts(
    { name, era, versions: profile.hasKnownVersions ? profile.versions : undefined },
    attempts,
  );
  // A client that the lab stopped waiting for has not shown that a deviation is gone.
  const isCutShort = attempts.some(({ finished }) => !finished);
  return isCutShort && walks.every(({ asExpected }) => asExpected)
    ? walks
    : withDeviations(name, walks, context.deviations);
}

export async function gauntletStage(context: StageContext): Promise<StageResult> {
  const clients = clientsOf(context.lab);
  const course = await openCourse();
  try {
    const controls = await walkControls(course, context.signal);
    const missed = controls.find(({ asExpected }) => !asExpected);
    if (missed)
      throw new CouldNotTell(
        `The gauntlet misjudged its own ${missed.client} on ${missed.behaviour}: ${missed.detail}`,
      );
    const walks: Walk[] = [];
    for (const [done, client] of clients.entries()) {
      walks.push(...(await walksOf(client, course, context)));
      context.progress(done + 1, clients.length);
    }
    const columns = [
      ...clients.map(({ summary: { name } }) => ({ name })),
      ...[...new Set(controls.map(({ client }) => client))].map((name) => ({ name, control: true })),
    ];
    const findings = walks
      .filter(({ asExpected }) => !asExpected)
      .flatMap((walk) =>
        faultsOf(walk).map((one) => ({ ...one, actual: `${walk.client} on ${walk.behaviour}: ${one.actual}` })),
      );
    return {
      section: {
        gauntlet: { status: 'ran', behaviours: BEHAVIOUR_SUMMARIES, clients: columns, walks: [...walks, ...controls] },
      },
      findings,
    };
  } finally {
    await course.close();
  }
}
