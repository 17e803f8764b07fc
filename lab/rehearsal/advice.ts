import { clip } from '../../core/evidence.ts';
import { findingOf } from '../../core/judge.ts';
import { FIRST_MODERN, REVISIONS, specLink } from '../../core/protocol.ts';
import type { Finding } from '../../core/results/finding.ts';
import type { PlanResult, Rehearsal } from '../../core/results/rehearsal.ts';
import type { Rule } from '../../core/rule.ts';

const MOST_LISTED_CHARACTERS = 300;

type Counted = Omit<Rule, 'judge'>;
const COMMON = { blame: 'fleet', revisions: REVISIONS, spec: specLink(FIRST_MODERN, 'basic/versioning') } as const;

/** These are judged on a rehearsal's counts, which no trace holds. */
export const LOST_CALLS: Counted = {
  ...COMMON,
  id: 'rehearsal/lost-calls',
  level: 'hazard',
  summary: 'Clients that the fleet served lost calls or connections while it changed.',
  expected: 'Every client that worked before a change works during and after it.',
  fix: 'Move one kind of traffic at a time, and keep each era served until its clients have gone.',
};

export const LOST_TOOLS: Counted = {
  ...COMMON,
  id: 'rehearsal/lost-tools',
  level: 'hazard',
  blame: 'server',
  summary: 'The new build no longer lists tools that clients had.',
  expected: 'Each client is shown the tools that the old build showed it, on whichever lane it reaches.',
  fix: 'Register the same tools on both lanes of the new build. If the removal is meant, accept this rule with --accept.',
};

export const LOST_FEATURES: Counted = {
  ...COMMON,
  id: 'rehearsal/lost-features',
  level: 'advice',
  summary: 'Connected clients keep working, but can do less than before.',
  expected: 'A client that stays connected keeps its tools, prompts, resources and features.',
  fix: 'Restore what the new build no longer lists. For elicitation and change notifications, keep sessions on its legacy lane.',
};

type Measured = Omit<Rehearsal, 'advice' | 'configuration'>;
type Advice = Pick<Rehearsal, 'recommended' | 'advice'>;

function wayForward({ old, new: fresh, clients, plans }: Measured): Advice {
  const forward = plans.filter(({ plan }) => plan === 'rolling' || plan === 'staged');
  const safe = forward.filter(({ lost }) => lost === 0).map(({ plan }) => plan);
  const dropped = clients.filter(({ onOld, onNew }) => onOld && !onNew).map(({ name }) => name);
  if (safe.includes('rolling'))
    return { recommended: 'rolling', advice: 'A rolling update in one sticky pool lost no call.' };
  if (safe.includes('staged'))
    return { recommended: 'staged', advice: 'The staged plan lost no call, forwards or back.' };
  if (!clients.some(({ onNew }) => onNew)) return { advice: `No plan can be safe: ${fresh} serves no client.` };
  if (dropped.length > 0) {
    return {
      advice: `No plan can be safe: ${fresh} does not serve ${dropped.join(', ')}, which ${old} does. Keep a pool of ${old} until those clients have gone.`,
    };
  }
  if (forward.some(({ plan }) => plan === 'staged'))
    return { advice: 'Even the staged plan lost calls. Its first failure shows what to mend.' };
  return { advice: 'To compare the ways forward, run again without --plan.' };
}

export function adviceOn(measured: Measured): Advice {
  const { advice, recommended } = wayForward(measured);
  const leftOut = measured.leftOut?.join(', ');
  const caveat = leftOut ? ` This says nothing of ${leftOut}: command clients take no part in a rehearsal.` : '';
  return { recommended, advice: advice + caveat };
}

export function lossFinding({ old, new: fresh, advice }: Rehearsal, { plan, lost, steps }: PlanResult): Finding {
  const { title, failure } = steps.find((step) => step.failure) ?? {};
  const finding = findingOf(LOST_CALLS, {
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

export function toolFindings({ new: fresh, clients }: Rehearsal): Finding[] {
  const losers = clients.filter(({ toolsLost }) => toolsLost.length > 0);
  if (losers.length === 0) return [];
  const tools = clip([...new Set(losers.flatMap(({ toolsLost }) => toolsLost))].join(', '), MOST_LISTED_CHARACTERS);
  const actual = `On ${fresh}, ${losers.map(({ name }) => name).join(', ')} no longer saw: ${tools}.`;
  return [findingOf(LOST_TOOLS, { actual, exchanges: [] })];
}

/** Once there is a safe way forward, what the other plans lose is there to be read, and fails nothing. */
export function findingsOf(rehearsal: Rehearsal): Finding[] {
  const { plans, recommended } = rehearsal;
  const lossy = recommended ? [] : plans.filter(({ lost }) => lost > 0);
  const steps = plans.find(({ plan }) => plan === recommended)?.steps ?? [];
  const features = new Set(steps.flatMap(({ tallies }) => tallies.flatMap(({ featuresLost }) => featuresLost)));
  const actual = `Under the ${recommended} plan they lose: ${[...features].join(', ')}.`;
  return [
    ...lossy.map((plan) => lossFinding(rehearsal, plan)),
    ...toolFindings(rehearsal),
    ...(features.size > 0 ? [findingOf(LOST_FEATURES, { actual, exchanges: [] })] : []),
  ];
}
