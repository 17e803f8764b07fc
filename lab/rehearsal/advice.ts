import { findingOf } from '../../core/judge.ts';
import { NEWEST_MODERN, REVISIONS, specLink } from '../../core/protocol.ts';
import type { Finding, Level } from '../../core/results/finding.ts';
import type { PlanResult, Rehearsal } from '../../core/results/rehearsal.ts';
import type { Rule } from '../../core/rule.ts';

type Counted = Omit<Rule, 'judge'>;
const COMMON = { blame: 'fleet', revisions: REVISIONS, spec: specLink(NEWEST_MODERN, 'basic/versioning') } as const;

/** These are judged on a rehearsal's counts, which no trace holds. */
export const LOST_CALLS: Counted = {
  ...COMMON,
  id: 'rehearsal/lost-calls',
  level: 'hazard',
  summary: 'Clients that the fleet served lost calls or connections while it changed.',
  expected: 'Every client that worked before a change works during and after it.',
  fix: 'Move one kind of traffic at a time, and keep each era served until its clients have gone.',
};

export const LOST_FEATURES: Counted = {
  ...COMMON,
  id: 'rehearsal/lost-features',
  level: 'advice',
  summary: 'Connected clients keep working, but can do less than before.',
  expected: 'A client that stays connected keeps its tools, prompts, resources and features.',
  fix: 'Restore what the new build no longer lists. For elicitation and change notifications, keep sessions on its legacy lane.',
};

export function adviceOn({
  old,
  new: fresh,
  clients,
  plans,
}: Omit<Rehearsal, 'advice' | 'configuration'>): Pick<Rehearsal, 'recommended' | 'advice'> {
  const forward = plans.filter(({ plan }) => plan === 'rolling' || plan === 'staged');
  const safe = forward.filter(({ lost }) => lost === 0).map(({ plan }) => plan);
  const dropped = clients.filter(({ onOld, onNew }) => onOld && !onNew).map(({ name }) => name);
  if (safe.includes('rolling'))
    return { recommended: 'rolling', advice: 'A rolling update lost nothing, and needs no special routing.' };
  if (safe.includes('staged'))
    return { recommended: 'staged', advice: 'The staged plan lost nothing, forwards or back.' };
  if (dropped.length > 0) {
    return {
      advice: `No plan can be safe: ${fresh} does not serve ${dropped.join(', ')}, which ${old} does. Keep a pool of ${old} until those clients have gone.`,
    };
  }
  if (forward.some(({ plan }) => plan === 'staged'))
    return { advice: 'Even the staged plan lost calls. Its first failure shows what to mend.' };
  return { advice: 'To compare the ways forward, run again without --plan.' };
}

export function lossFinding(
  { old, new: fresh, advice }: Rehearsal,
  { plan, lost, steps }: PlanResult,
  level: Level,
): Finding {
  const { title, failure } = steps.find((step) => step.failure) ?? {};
  const finding = findingOf(LOST_CALLS, {
    level,
    summary: `The ${plan} plan from ${old} to ${fresh} loses calls or connections.`,
    actual: `${lost} failed. The first was ${failure?.client}, in the step "${title}": ${failure?.message}`,
    fix: {
      staged: advice,
      rolling: 'Use the staged plan, which never mixes the builds in one pool.',
      rollback:
        "Keep the new build running, and send only new sessions to the old one, as the staged plan's rollback does.",
      crash: 'Have clients retry calls that are safe to repeat, and keep sessions outside the replica.',
    }[plan],
    exchanges: [],
  });
  return { ...finding, evidence: failure?.evidence ? [failure.evidence] : [] };
}

/** Once there is a safe way forward, what the other plans lose is there to be read, and fails nothing. */
export function findingsOf(rehearsal: Rehearsal): Finding[] {
  const { plans, recommended } = rehearsal;
  const losses = recommended
    ? []
    : plans.filter(({ lost }) => lost > 0).map((plan) => lossFinding(rehearsal, plan, 'hazard'));
  const steps = plans.find(({ plan }) => plan === recommended)?.steps ?? [];
  const features = new Set(steps.flatMap(({ tallies }) => tallies.flatMap(({ featuresLost }) => featuresLost)));
  if (features.size === 0) return losses;
  return [
    ...losses,
    findingOf(LOST_FEATURES, {
      actual: `Under the ${recommended} plan they lose: ${[...features].join(', ')}.`,
      exchanges: [],
    }),
  ];
}
