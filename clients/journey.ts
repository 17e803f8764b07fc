import { EventEmitter } from 'node:events';
import { type Feature, TOOL } from '../core/catalogue.ts';
import { CouldNotTell, messageOf } from '../core/errors.ts';
import { laneOfVersion } from '../core/protocol.ts';
import { callCatalogue, callForText, FEATURE_CHECKS, type Trial } from './features.ts';
import { OutOfPatience, patiently, STEP_TIMEOUT_MS } from './patience.ts';
import type { SdkClient } from './sdk/clients.ts';
import type { Connection, CreateConnection } from './sdk/connection.ts';
import type { Attempt, Journey, Plan, Walker, WalkOptions } from './subject.ts';

const ECHOED = 'hello';

function describe(error: unknown): string {
  // fetch says only "fetch failed", and keeps the reason in `cause`.
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause.message : '';
  return messageOf(error).includes(cause) ? messageOf(error) : `${messageOf(error)}: ${cause}`;
}

async function attempt(work: Promise<unknown>, { timeoutMs, signal }: WalkOptions): Promise<Attempt> {
  try {
    await patiently(work, timeoutMs ?? STEP_TIMEOUT_MS, signal);
    return { ok: true };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof CouldNotTell) throw error;
    return { ok: false, error: describe(error), ...(error instanceof OutOfPatience && { timedOut: true }) };
  }
}

async function list(connection: Connection, plan: Plan): Promise<void> {
  if (plan.kind === 'user') {
    for (const listing of ['tools', 'prompts', 'resources'] as const) {
      if (connection.offers(listing)) await connection.list(listing);
    }
  } else if (!(await connection.list('tools')).includes(TOOL.echo)) {
    throw new Error(`The list of tools lacks ${TOOL.echo}.`);
  }
}

async function echo(connection: Connection, token: string): Promise<void> {
  const { text } = await callCatalogue(connection, TOOL.echo, { text: ECHOED, token });
  if (text !== ECHOED) throw new Error(`${TOOL.echo} returned ${JSON.stringify(text)}, not "${ECHOED}".`);
}

async function takeSteps(connection: Connection, plan: Plan, options: WalkOptions): Promise<Journey['steps']> {
  const connect = await attempt(connection.connect(), options);
  if (!connect.ok) return { connect };
  const steps = { connect, list: await attempt(list(connection, plan), options) };
  if (!steps.list.ok) return steps;
  const call =
    plan.kind === 'catalogue' ? echo(connection, plan.token) : plan.call && callForText(connection, plan.call);
  return call ? { ...steps, call: await attempt(call, options) } : steps;
}

/** One at a time: in a trace, each feature's exchanges then stand together. */
async function tryFeatures(
  features: Feature[],
  trial: Omit<Trial, 'isOver'>,
  options: WalkOptions,
): Promise<Journey['features']> {
  const results: Journey['features'] = {};
  for (const feature of features) {
    const isOver = (): boolean => feature in results || !!options.signal?.aborted;
    results[feature] = await attempt(FEATURE_CHECKS[feature]({ ...trial, isOver }), options);
  }
  return results;
}

export function backgroundErrors(): { add(error: Error): void; matching(pattern: RegExp): Promise<Error> } {
  const errors: Error[] = [];
  const events = new EventEmitter();
  return {
    add: (error) => void events.emit('added', errors.push(error)),
    matching: (pattern) =>
      new Promise((resolve) => {
        const look = (): void => {
          const error = errors.find(({ message }) => pattern.test(message));
          if (error) resolve(error);
        };
        events.on('added', look);
        look();
      }),
  };
}

/** Walks journeys with a client that the lab can drive one operation at a time. */
export function sdkWalker(client: Pick<SdkClient, 'features' | 'load'>): Walker {
  let loading: Promise<CreateConnection> | undefined;

  async function walk(url: string, plan: Plan, options: WalkOptions = {}): Promise<Journey> {
    loading ??= client.load();
    const createConnection = await patiently(loading, Number.POSITIVE_INFINITY, options.signal);
    const planned = plan.kind === 'catalogue' ? plan.features : [];
    const errors = backgroundErrors();
    // The lab answers no question of a user's server on the user's behalf.
    const connection = createConnection(url, { elicitation: plan.kind === 'catalogue', onError: errors.add });
    try {
      const steps = await takeSteps(connection, plan, options);
      const version = steps.connect?.ok ? connection.version() : undefined;
      const usable = (version && steps.call?.ok && client.features[laneOfVersion(version)]) || [];
      const shared = planned.filter((feature) => usable.includes(feature));
      const features = await tryFeatures(shared, { connection, backgroundError: errors.matching }, options);
      if (steps.connect?.ok) steps.close = await attempt(connection.endSession(), options);
      const failure = [steps.connect, steps.list, steps.call].find((step) => step?.ok === false);
      return { succeeded: !failure, ...(failure && { error: failure.error }), version, steps, features };
    } finally {
      await connection.close();
    }
  }

  return { walk, close: async () => {} };
}
