import { failuresOf, type Journey } from '../../clients/subject.ts';
import type { DecodedTrace } from '../../core/decoder.ts';
import { clip } from '../../core/evidence.ts';
import { ERROR, type Lane, laneOfVersion } from '../../core/protocol.ts';
import type { Cell } from '../../core/results/run.ts';
import { groupBy } from '../../core/views.ts';
import { labelOf, told } from '../../core/words.ts';
import type { Recorded } from './journeys.ts';
import {
  brokeOff,
  culpritOf,
  endedInFailure,
  limitIn,
  obstacleIn,
  refusalIn,
  versionOf,
  wasLeftWaiting,
} from './reading.ts';

/** One journey, as the client told it and as the wire shows it. */
export interface Walked extends Omit<Recorded, 'trace'> {
  trace: DecodedTrace;
}

export interface Observation extends Pick<Cell, 'outcome' | 'reason'> {
  /** A journey that shows the outcome. */
  example?: Walked | undefined;
}

const versionIn = ({ journey, trace }: Walked): string | undefined => versionOf(trace) ?? journey.version;

/** A program may swallow its error, and a pipeline hides its exit code, so the wire has the last word on a success. */
export function corroborated(journey: Journey, trace: DecodedTrace): Journey {
  if (!journey.succeeded || trace.length === 0 || !endedInFailure(trace)) return journey;
  return { ...journey, succeeded: false, error: 'It worked, although the wire shows no result.' };
}

function sentence(text: string): string {
  return `${clip(text.replace(/\s+/g, ' ').trim(), 400).replace(/\.$/, '')}.`;
}

function commonest<T>(items: readonly T[], keyOf: (item: T) => string | undefined): T | undefined {
  return [...groupBy(items, keyOf).values()].sort((left, right) => right.length - left.length)[0]?.[0];
}

function causeOf({ journey, trace }: Walked): string {
  const culprit = culpritOf(trace);
  if (culprit === undefined) return `the client said: ${journey.error ?? 'nothing'}`;
  if (culprit.status === 200 && brokeOff(culprit)) return `the reply to ${labelOf(culprit)} broke off before its end`;
  if (wasLeftWaiting(culprit)) {
    const isOurLimit = failuresOf(journey).some(({ timedOut }) => timedOut);
    if (isOurLimit) return `${labelOf(culprit)} got no response in time. If the server is only slow, raise --timeout`;
    return `the client left while waiting on ${labelOf(culprit)}, and said: ${journey.error ?? 'nothing'}`;
  }
  const opener = trace.find(({ result }) => result !== undefined)?.exchange.instance;
  const moved = opener !== undefined && (culprit.exchange.instance ?? opener) !== opener;
  return `${told(culprit)}${moved ? `, after ${opener} had opened the conversation` : ''}`;
}

function wasCutOff({ trace }: Walked): boolean {
  const culprit = culpritOf(trace);
  return culprit !== undefined && brokeOff(culprit);
}

/**
 * A journey that met an obstacle which explains every failure: it stood in the way of all, or of all from some moment
 * on, as when a token expires. One that later requests get past belongs to part of a fleet, and is a fault.
 */
function obstructed(walked: readonly Walked[], failed: readonly Walked[]): Walked | undefined {
  const blocked = failed.filter(({ trace }) => obstacleIn(trace));
  if (blocked.length === 0 || blocked.length === walked.length) return blocked[0];
  const exchanges = blocked.flatMap(({ trace }) => culpritOf(trace)?.exchange ?? []);
  const since = Math.min(...exchanges.map(({ startedAt, durationMs }) => startedAt + durationMs));
  const isGotPast = walked.some(({ trace }) =>
    trace.some(({ result, exchange }) => result && exchange.startedAt > since),
  );
  const isExplained = (one: Walked): boolean => blocked.includes(one) || wasCutOff(one) || !!refusalIn(one.trace);
  return !isGotPast && failed.every(isExplained) ? blocked[0] : undefined;
}

function observeFailures(walked: readonly Walked[], failed: readonly Walked[]): Observation {
  const total = walked.length;
  const limited = failed.find(({ trace }) => limitIn(trace));
  if (limited) return { outcome: 'not-run', reason: limitIn(limited.trace), example: limited };
  const [first] = failed as [Walked];
  if (walked.every(({ trace }) => trace.length === 0)) {
    return { outcome: 'not-run', reason: `Nothing was sent to $MCP_URL. ${first.journey.error}` };
  }
  if (failed.length === total && failed.every(({ strayPath }) => strayPath)) {
    const reason = `The client asked only at ${first.strayPath}. It has to use $MCP_URL whole, and add no path.`;
    return { outcome: 'not-run', reason, example: first };
  }
  const blocked = obstructed(walked, failed);
  if (blocked) return { outcome: 'not-run', reason: obstacleIn(blocked.trace), example: blocked };
  const others = failed.filter(({ trace }) => refusalIn(trace) === undefined);
  if (failed.length === total && others.length === 0) {
    return { outcome: 'refused', reason: refusalIn(first.trace), example: first };
  }
  const example = commonest(others, ({ trace }) => `${culpritOf(trace)?.status}`) ?? first;
  const share = failed.length === total ? 'Every journey' : `${failed.length} of ${total} journeys`;
  const reason = `${share} failed: ${causeOf(example)}`;
  return { outcome: failed.length === total ? 'broken' : 'intermittent', reason, example };
}

function observeDowngrade(example: Walked): Observation {
  const discovery = example.trace.find(({ asked }) => asked === 'modern');
  const how = discovery?.error?.code === ERROR.headerMismatch ? 'silently fell back' : 'fell back';
  const cause = discovery ? `: ${told(discovery)}` : ', and never tried it';
  const reason = `The client ${how} to ${versionIn(example)} although both sides speak the modern era${cause}`;
  return { outcome: 'degraded', reason, example };
}

/** Whether all that went wrong is that the lab stopped waiting. */
export function onlyTimedOut(walked: readonly Walked[]): boolean {
  const failures = walked.flatMap(({ journey }) => failuresOf(journey));
  return failures.length > 0 && failures.every(({ timedOut }) => timedOut) && !walked.some(wasCutOff);
}

function outcomeOf(walked: readonly Walked[], bestLane: Lane): Observation {
  const failed = walked.filter(({ journey }) => !journey.succeeded);
  if (failed.length > 0) return observeFailures(walked, failed);
  if (walked.some(({ trace }) => trace.length === 0)) {
    return { outcome: 'not-run', reason: 'The client exited with 0 but sent nothing to $MCP_URL.' };
  }
  const isOlder = (each: Walked): boolean => laneOfVersion(versionIn(each) ?? '9999-01-01') === 'legacy';
  const downgraded = bestLane === 'modern' ? walked.find(isOlder) : undefined;
  if (downgraded) return observeDowngrade(downgraded);
  for (const example of walked) {
    for (const [feature, attempt] of Object.entries(example.journey.features)) {
      if (!attempt.ok) return { outcome: 'degraded', reason: `${feature} failed: ${attempt.error}`, example };
    }
  }
  return { outcome: 'works', example: walked[0] };
}

/** The outcome of a cell, from its journeys. `bestLane` is the newest that both sides speak. */
export function observe(walked: readonly Walked[], bestLane: Lane, redact: (text: string) => string): Observation {
  const { reason, ...observation } = outcomeOf(walked, bestLane);
  // Clipping comes second, since half a secret would no longer be recognised.
  return { ...observation, reason: reason && sentence(redact(reason)) };
}

type Tally = Pick<Cell, 'journeys' | 'succeeded' | 'version' | 'negotiated' | 'lanes' | 'instances' | 'features'>;

/** `offered` lists the features to report on, whether or not a journey came to try them. */
export function tally(walked: readonly Walked[], offered: readonly string[]): Tally {
  const exchanges = walked.flatMap(({ trace }) => trace);
  const connected = walked.filter(({ journey }) => journey.succeeded || journey.steps.connect?.ok);
  const typical = commonest(connected, versionIn);
  const attempts = groupBy(
    walked.flatMap(({ journey }) => Object.entries(journey.features)),
    ([feature]) => feature,
  );
  const features = offered.map((feature) => {
    const worked = attempts.get(feature)?.map(([, { ok }]) => ok);
    if (worked === undefined) return [feature, 'not-offered'];
    return [feature, worked.every(Boolean) ? 'works' : worked.some(Boolean) ? 'intermittent' : 'fails'];
  });
  const byInstance = [...groupBy(exchanges, ({ exchange }) => exchange.instance)].sort(([a], [b]) => (a < b ? -1 : 1));
  const served = exchanges.filter(({ result, sseEndpoint }) => (result ?? sseEndpoint) !== undefined);
  return {
    journeys: walked.length,
    succeeded: walked.filter(({ journey }) => journey.succeeded).length,
    version: typical && versionIn(typical),
    negotiated: Object.fromEntries([...groupBy(connected, versionIn)].map(([version, some]) => [version, some.length])),
    lanes: (['legacy', 'modern'] as const).filter((lane) => served.some(({ answered }) => answered === lane)),
    instances: Object.fromEntries(byInstance.map(([name, answered]) => [name, answered.length])),
    features: Object.fromEntries(features),
  };
}
