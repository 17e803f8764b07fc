import type { SdkClient } from '../../clients/sdk/clients.ts';
import type { Redactor } from '../../core/capture/redact.ts';
import { decodeExchange } from '../../core/decode.ts';
import { CouldNotTell } from '../../core/errors.ts';
import { clip, evidenceOf } from '../../core/evidence.ts';
import { outcomeOf, RATE_LIMITED } from '../../core/outcome.ts';
import type { PlanResult, StepResult } from '../../core/results/rehearsal.ts';
import type { Cutover, Switchboard } from '../../lb/cutover.ts';
import type { OwnInstance } from '../launch/launcher.ts';
import { Crowd, type Outcome } from './crowd.ts';
import { type Action, type Plan, resetOf } from './plans.ts';
import { commandsFor } from './runbook.ts';
import { strandingOf, talliesOf, timelineOf } from './tally.ts';
import type { Mishap, Venue } from './visitor.ts';

const PAUSE_MS = 1;
/** Servers that others use get a small fraction of the traffic. */
const GENTLE_PAUSE_MS = 250;
const MOST_MESSAGE_CHARACTERS = 300;

export interface Fleet extends Cutover {
  new: (Cutover['new'][number] & Pick<OwnInstance, 'kill'>)[];
}

export interface Staging {
  fleet: Fleet;
  board: Switchboard;
  venue: Venue;
  redactor: Redactor;
  isGentle: boolean;
  /** In each step. */
  calls: number;
  onStep(): void;
}

export interface Cast {
  /** The clients that connect. */
  clients: SdkClient[];
  /** Those whose failures are losses. */
  owed: SdkClient[];
}

type Made = Pick<StepResult, 'title' | 'startMs' | 'endMs' | 'serving' | 'commands'> & {
  lost: [SdkClient, string[]][];
};

async function act(action: Action, crowd: Crowd, { fleet, board }: Staging): Promise<void> {
  if (action.change === 'note') return;
  if (action.change === 'await-requests') return crowd.settle();
  if (action.change === 'await-old-sessions')
    return crowd.dismiss(({ instance }) => fleet.old.some(({ name }) => name === instance));
  if (action.change !== 'kill') return board.apply(action);
  const { instance } = action;
  const kill = fleet.new.find(({ name }) => name === instance)?.kill;
  if (kill) return kill();
  // To a client, a replica that the balancer drops with all its connections has died.
  await board.apply({ change: 'drain', instance });
  await board.apply({ change: 'cut', instance });
}

function failureOf({ client, mishap }: Outcome, redactor: Redactor): StepResult['failure'] {
  const exchange = mishap?.decoded && redactor.exchange(mishap.decoded.exchange);
  const message = clip(redactor.text(mishap?.message ?? ''), MOST_MESSAGE_CHARACTERS);
  return { client: client.name, message, evidence: exchange && evidenceOf(decodeExchange(exchange)) };
}

/** Clients failed before the plan had changed anything. */
export class UnsoundStart extends CouldNotTell {}

export function checkUnlimited(mishaps: readonly (Mishap | undefined)[]): void {
  if (!mishaps.some((mishap) => mishap?.decoded && outcomeOf(mishap.decoded) === RATE_LIMITED)) return;
  throw new CouldNotTell(
    'A server answered 429, so losses could not be told from its rate limit. Lift the limit for the rehearsal.',
  );
}

/** A loss says something about the plan only if the fleet was sound before it, and was not turning traffic away. */
function checkSound(plan: Plan, crowd: Crowd, { owed }: Cast, redactor: Redactor): void {
  const failed = crowd.outcomes.filter(({ client, mishap }) => mishap && owed.includes(client));
  checkUnlimited(failed.map(({ mishap }) => mishap));
  const early = failed.find(({ step }) => step === 0);
  if (early === undefined) return;
  throw new UnsoundStart(
    `Nothing can be rehearsed, since ${early.client.name} fails before any change (${plan.steps[0]?.title.toLowerCase()}): ${failureOf(early, redactor)?.message}`,
  );
}

async function makeSteps(plan: Plan, crowd: Crowd, cast: Cast, staging: Staging): Promise<Made[]> {
  const { fleet, calls, redactor } = staging;
  const serving = new Set([...fleet.old, ...fleet.new].map(({ name }) => name));
  const made: Made[] = [];
  for (const action of resetOf(fleet)) await act(action, crowd, staging);
  for (const { title, actions } of plan.steps) {
    await crowd.begin(made.length);
    const startMs = made.at(-1)?.endMs ?? 0;
    for (const action of actions) {
      await act(action, crowd, staging);
      if (action.change === 'enable') serving.add(action.instance);
      if (action.change === 'drain' || action.change === 'kill') serving.delete(action.instance);
    }
    await crowd.exercise(calls);
    const lost = await crowd.lostAbilities();
    checkSound(plan, crowd, cast, redactor);
    made.push({
      title,
      startMs,
      endMs: Math.round(crowd.elapsedMs),
      serving: [...serving],
      commands: commandsFor(fleet, actions),
      lost,
    });
    staging.onStep();
  }
  return made;
}

export interface Performance {
  result: Omit<PlanResult, 'asExpected'>;
  /** The clients that met a loss. */
  losers: SdkClient[];
}

/** Carries out one plan under traffic. */
export async function perform(plan: Plan, cast: Cast, staging: Staging): Promise<Performance> {
  const crowd = new Crowd(cast.clients, staging.venue, staging.isGentle ? GENTLE_PAUSE_MS : PAUSE_MS);
  const isOwed = ({ client }: Outcome): boolean => cast.owed.includes(client);
  try {
    const made = await makeSteps(plan, crowd, cast, staging);
    // A client that the fleet never served loses nothing by failing, but its successes show when it gained.
    const outcomes = crowd.outcomes.filter((outcome) => !outcome.mishap || isOwed(outcome));
    const strandings = crowd.residents.flatMap((resident) => strandingOf(resident) ?? []).filter(isOwed);
    const losses = outcomes.filter(({ mishap }) => mishap);
    const steps = made.map(({ lost, ...step }, at) => {
      const isHere = (outcome: Outcome): boolean => outcome.step === at;
      const first = losses.find(isHere);
      const tallies = talliesOf(
        outcomes.filter(isHere),
        strandings.filter(isHere),
        lost.map(([client, names]) => [client, names.map((name) => staging.redactor.text(name))]),
      );
      return { ...step, tallies, failure: first && failureOf(first, staging.redactor) };
    });
    const calls = outcomes.filter(({ kind }) => kind === 'call').length;
    return {
      result: {
        plan: plan.name,
        description: plan.description,
        calls,
        lost: losses.length,
        steps,
        ...timelineOf(outcomes, crowd.elapsedMs),
      },
      losers: [...new Set(losses.map(({ client }) => client))],
    };
  } finally {
    await crowd.close();
  }
}
