import pLimit from 'p-limit';
import { type Mistake, ScriptedClient } from '../../clients/scripted.ts';
import type { Walker } from '../../clients/subject.ts';
import { Redactor } from '../../core/capture/redact.ts';
import { type Era, REVISIONS } from '../../core/protocol.ts';
import type { Walk } from '../../core/results/gauntlet.ts';
import { BEHAVIOURS, type Behaviour } from './behaviours.ts';
import type { Course } from './course.ts';
import { type Attempt, judgeAttempts, whyNotFor } from './verdict.ts';

const AT_ONCE = 4;

/** Gives whether the client finished by itself. */
type Go = (url: string) => Promise<boolean>;

async function attempt(course: Course, behaviour: Behaviour, go: Go): Promise<Attempt> {
  const tap = await course.open(behaviour);
  const finished = await go(tap.url).finally(() => tap.close());
  return { behaviour, finished, trace: tap.trace };
}

/** A client is not sent to a specimen that it would see as an ordinary server. */
export async function attemptAll(course: Course, era: Era, walker: Walker, signal: AbortSignal): Promise<Attempt[]> {
  const go: Go = async (url) => {
    // Features are tried even after one fails, so two of them show what the client does after a failure.
    const journey = await walker.walk(
      url,
      { kind: 'catalogue', token: 'gauntlet', features: ['prompt', 'resource'] },
      { signal },
    );
    return ![...Object.values(journey.steps), ...Object.values(journey.features)].some(
      (step) => !step.ok && step.timedOut,
    );
  };
  const limit = pLimit(AT_ONCE);
  const settled = await Promise.allSettled(
    BEHAVIOURS.map((behaviour) =>
      whyNotFor(era, behaviour)
        ? { behaviour, trace: [], finished: true }
        : limit(() => attempt(course, behaviour, go)),
    ),
  );
  return settled.map((one) => {
    if (one.status === 'rejected') throw one.reason;
    return one.value;
  });
}

interface Control {
  name: string;
  mistake?: Mistake;
  /** The one rule that must catch the mistake. */
  rule?: string;
}

function controlsFor({ id, mistake, rule }: Behaviour): Control[] {
  const stale: Control = { name: 'stale-header', mistake: 'sends-own-proposal', rule: 'client/version-header-stale' };
  return [{ name: 'correct' }, { name: 'faulty', mistake, rule }, ...(id === 'counter-offer' ? [stale] : [])];
}

async function walkControl(
  course: Course,
  behaviour: Behaviour,
  { name, mistake, rule }: Control,
  signal: AbortSignal,
): Promise<Walk[]> {
  const made = await attempt(course, behaviour, (url) =>
    new ScriptedClient(url, mistake, signal).walk().then(() => true),
  );
  const trace = new Redactor().trace(made.trace);
  return judgeAttempts({ name: `scripted-${name}`, versions: REVISIONS }, [{ ...made, trace }]).map((walk) => {
    const caught = walk.findings.map((finding) => finding.rule).join();
    return { ...walk, asExpected: rule ? caught === rule : walk.verdict === 'pass' };
  });
}

/** Shows that each specimen can be passed, and that each mistake is caught by its own rule and no other. */
export async function walkControls(course: Course, signal: AbortSignal): Promise<Walk[]> {
  const walks: Walk[] = [];
  for (const behaviour of BEHAVIOURS) {
    for (const control of controlsFor(behaviour))
      walks.push(...(await walkControl(course, behaviour, control, signal)));
  }
  return walks;
}
