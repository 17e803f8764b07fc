// The plans, as data. The rehearsal carries out the very changes that the runbook prints.
import type { PlanName } from '../../core/results/rehearsal.ts';
import { type Change, type Cutover, POOLS, type PoolName, TRAFFIC, type Traffic } from '../../lb/cutover.ts';
import type { Instance } from '../../lb/routing.ts';

export type Action =
  | Change
  /** For the operator. The rehearsal has nothing to do. */
  | { change: 'note'; text: string }
  | { change: 'await-requests' }
  | { change: 'await-old-sessions' }
  | { change: 'kill'; instance: string };

export interface Step {
  title: string;
  actions: Action[];
}

export interface Plan {
  name: PlanName;
  description: string;
  /** A failure is a loss only for a client that each of these builds serves. */
  owedBy: ('old' | 'new')[];
  /** The first sets the scene, and must lose nothing. */
  steps: Step[];
}

const send = (to: PoolName, ...kinds: readonly Traffic[]): Action[] =>
  kinds.map((traffic) => ({ change: 'send', traffic, to }));
const each = (change: 'enable' | 'drain' | 'cut', instances: readonly Instance[]): Change[] =>
  instances.map(({ name }) => ({ change, instance: name }));
const names = (instances: readonly Instance[]): string => instances.map(({ name }) => name).join(', ');

function start(instances: readonly Instance[]): Action[] {
  return [{ change: 'note', text: `Start ${names(instances)}.` }, ...each('enable', instances)];
}

function stop(instances: readonly Instance[]): Action[] {
  return [
    ...each('drain', instances),
    { change: 'await-requests' },
    ...each('cut', instances),
    { change: 'note', text: `Stop ${names(instances)}.` },
  ];
}

/** What puts the balancer back as its configuration starts it. */
export function resetOf(cutover: Cutover): Action[] {
  return [
    ...each('enable', [...cutover.old, ...cutover.new]),
    ...send('old', ...TRAFFIC),
    ...POOLS.map((pool): Action => ({ change: 'forget-sessions', pool })),
  ];
}

const ONLY_TO_UNDO: Action = {
  change: 'note',
  text: 'The migration is complete. Go on only if you must roll back, and then keep the new build running.',
};

function staged(cutover: Cutover, newKeepsSessions: boolean): Plan {
  // A build with sessions of its own answers 404 to another's, so those can only be left to end.
  const moveSessions: Step = newKeepsSessions
    ? { title: 'Let the old sessions end', actions: [{ change: 'await-old-sessions' }, ...send('new', 'session')] }
    : { title: 'Send session traffic to the new build', actions: send('new', 'session') };
  const stopOld: Action[] = [...stop(cutover.old), { change: 'forget-sessions', pool: 'old' }];
  const steps = [
    { title: 'The old build alone', actions: each('drain', cutover.new) },
    { title: 'Send modern traffic to the new build', actions: [...start(cutover.new), ...send('new', 'modern')] },
    { title: 'Send initialize to the new build', actions: send('new', 'other', 'initialize') },
    moveSessions,
    { title: 'Stop the old build', actions: stopOld },
    {
      title: 'Roll back: new sessions to the old build',
      actions: [ONLY_TO_UNDO, ...start(cutover.old), ...send('old', 'session', 'initialize')],
    },
    {
      title: 'Forward again',
      actions: [
        ...send('new', 'initialize'),
        { change: 'await-requests' as const },
        ...moveSessions.actions,
        ...stopOld,
      ],
    },
  ];
  return {
    name: 'staged',
    description: 'Move one kind of traffic at a time, roll back safely, then go forward again.',
    owedBy: ['old'],
    steps,
  };
}

function rolling(cutover: Cutover): Plan {
  const turns = Array.from({ length: Math.max(cutover.old.length, cutover.new.length) }, (_, at) => at);
  const replacements = turns.flatMap((at) => [
    ...cutover.new.slice(at, at + 1).map((one) => ({ title: `Add ${one.name}`, actions: start([one]) })),
    ...cutover.old.slice(at, at + 1).map((one) => ({ title: `Remove ${one.name}`, actions: stop([one]) })),
  ]);
  const before = {
    title: 'The old build alone',
    actions: [...each('drain', cutover.new), ...send('both', ...TRAFFIC)],
  };
  return {
    name: 'rolling',
    description: 'Replace the replicas one at a time, in one sticky pool.',
    owedBy: ['old'],
    steps: [before, ...replacements],
  };
}

function onNew(cutover: Cutover): Step {
  return { title: 'The new build alone', actions: [...send('new', ...TRAFFIC), ...each('drain', cutover.old)] };
}

function rollback(cutover: Cutover): Plan {
  const actions = [
    ...start(cutover.old),
    ...send('old', 'session', 'other', 'initialize', 'modern'),
    ...stop(cutover.new),
  ];
  const steps = [onNew(cutover), { title: 'Send everything back to the old build', actions }];
  return { name: 'rollback', description: 'Return to the old build outright.', owedBy: ['old', 'new'], steps };
}

function crash(cutover: Cutover): Plan {
  const { name } = cutover.new[0] as Instance;
  const steps = [onNew(cutover), { title: `Kill ${name}`, actions: [{ change: 'kill' as const, instance: name }] }];
  return { name: 'crash', description: 'Kill a replica of the new build under traffic.', owedBy: ['new'], steps };
}

/** `crash` is last, since its replica stays dead. */
export function plansFor(cutover: Cutover, newKeepsSessions: boolean): Plan[] {
  return [staged(cutover, newKeepsSessions), rolling(cutover), rollback(cutover), crash(cutover)];
}
