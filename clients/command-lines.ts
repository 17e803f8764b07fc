// The `lines` protocol: a JSON line in for each journey, and a JSON line out for each step, feature and ending.
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { FEATURES } from '../core/catalogue.ts';
import { CouldNotTell } from '../core/errors.ts';
import { describeExit, startChild } from '../system/child.ts';
import type { ClientCommand } from './command.ts';
import { deferred, OutOfPatience, patiently, STEP_TIMEOUT_MS } from './patience.ts';
import { type Journey, journeyOf, type Plan, STEPS, type StepName, type Walker, type WalkOptions } from './subject.ts';

const START_TIMEOUT_MS = 60_000;
/** The client has this long, beyond its own limit, to say that it gave up. */
const GRACE_MS = 2000;

const reportSchema = z.object({
  id: z.int(),
  step: z.enum(STEPS).optional(),
  feature: z.enum(FEATURES).optional(),
  error: z.string().nullish(),
  timedOut: z.boolean().nullish(),
  version: z.string().nullish(),
  done: z.boolean().optional(),
});
type Report = z.infer<typeof reportSchema>;
type Walked = Omit<Journey, 'succeeded' | 'error'>;

function requiredSteps(plan: Plan): StepName[] {
  return plan.kind === 'catalogue' || plan.call ? ['connect', 'list', 'call'] : ['connect', 'list'];
}

/** The step that is due, if every one before it worked. */
function dueStep({ steps }: Walked, plan: Plan): StepName | undefined {
  const first = requiredSteps(plan).find((step) => !steps[step]?.ok);
  return first && !steps[first] ? first : undefined;
}

function note(walked: Walked, { step, feature, error, timedOut, version }: Report): void {
  const attempt =
    typeof error === 'string' ? { ok: false, error, ...(timedOut && { timedOut }) } : { ok: true as const };
  if (step) walked.steps[step] = attempt;
  if (feature) walked.features[feature] = attempt;
  if (version) walked.version = version;
}

function parseObject(line: string): object | undefined {
  try {
    return Object(JSON.parse(line));
  } catch {
    return undefined;
  }
}

interface Running {
  ready: Promise<void>;
  /** Rejects, with the cause, once the process is of no further use. */
  broken: Promise<never>;
  listeners: Map<number, (report: Report) => void>;
  send(message: object): void;
  stop(): Promise<unknown>;
}

function start({ command, cwd, env }: ClientCommand): Running {
  const child = startChild(command, { shell: true, cwd, env });
  const ready = deferred<void>();
  const broken = deferred<never>();
  const listeners: Running['listeners'] = new Map();
  const fail = (what: string): void => broken.reject(new CouldNotTell(`The client \`${command}\` ${what}`.trim()));
  void child.exited.then((exit) => fail(`${describeExit(exit)}. ${child.lastErrors()}`));

  createInterface({ input: child.process.stdout }).on('line', (line) => {
    // Any other line is the client's own logging.
    const message = parseObject(line.trim()) ?? {};
    if ('ready' in message) ready.resolve();
    if (!('id' in message && ['step', 'feature', 'done'].some((key) => key in message))) return;
    const { data, error } = reportSchema.safeParse(message);
    if (data) listeners.get(data.id)?.(data);
    else fail(`wrote a report that the lab cannot read: ${line.slice(0, 200)}\n${z.prettifyError(error)}`);
  });

  return {
    ready: patiently(Promise.race([ready.promise, broken.promise]), START_TIMEOUT_MS).catch((error) => {
      fail(`did not write {"ready":true} within ${START_TIMEOUT_MS / 1000} s. ${error.message}`);
      return broken.promise;
    }),
    broken: broken.promise,
    listeners,
    send: (message) => child.process.stdin.write(`${JSON.stringify(message)}\n`),
    stop: () => child.stop(),
  };
}

export function linesWalker(client: ClientCommand): Walker {
  let running: Running | undefined;
  let lastId = 0;

  async function walk(
    url: string,
    plan: Plan,
    { signal, timeoutMs = STEP_TIMEOUT_MS }: WalkOptions = {},
  ): Promise<Journey> {
    signal?.throwIfAborted();
    running ??= start(client);
    const { ready, broken, listeners, send } = running;
    await patiently(ready, Number.POSITIVE_INFINITY, signal);

    const id = ++lastId;
    const walked: Walked = { steps: {}, features: {} };
    let done = false;
    let next = deferred<void>();
    listeners.set(id, (report) => {
      note(walked, report);
      done ||= report.done === true;
      next.resolve();
    });
    send({ id, url, timeoutMs, ...plan });
    try {
      while (!done) {
        await patiently(Promise.race([next.promise, broken]), timeoutMs + GRACE_MS, signal);
        next = deferred();
      }
    } catch (error) {
      if (!(error instanceof OutOfPatience)) throw error;
      const timedOut = { ok: false, error: error.message, timedOut: true };
      const planned = plan.kind === 'catalogue' && walked.steps.call?.ok && !walked.steps.close ? plan.features : [];
      const feature = planned.find((name) => !walked.features[name]);
      const step = dueStep(walked, plan);
      if (step || !feature) walked.steps[step ?? 'close'] = timedOut;
      else walked.features[feature] = timedOut;
    } finally {
      listeners.delete(id);
    }
    const skipped = dueStep(walked, plan);
    if (skipped)
      throw new CouldNotTell(`The client \`${client.command}\` ended a journey without reporting its ${skipped} step.`);
    return journeyOf(walked);
  }

  return { walk, close: async () => void (await running?.stop()) };
}
