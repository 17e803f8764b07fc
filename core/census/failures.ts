// Equal requests of which some fail: a failing instance, or one server that sheds the load that the probe made.
import type { Decoded, DecodedTrace } from '../decoder.ts';
import { isMeant } from '../endpoints.ts';
import { modernFlaws } from '../flaws.ts';
import { ERROR } from '../protocol.ts';
import { endedAt, groupBy, isAccepted, shows, view } from '../views.ts';
import { askedFor, couldBeRedeployed, isSampled } from './comparing.ts';

/** With no failure among so many, an instance that takes a tenth of the traffic is ruled out 99 times in 100. */
export const ALONE_TO_CLEAR = 45;
export const FAILURES_ALONE = 2;
/** A rate limit that has just refused a request does not let this many through so soon. */
const BURST = { served: 4, withinMs: 150 };
/** A request that follows another sooner than this may have met a rate limit, or a slot not yet freed. */
const REST_MS = 40;
const LOST: readonly unknown[] = ['refused', 'reset', 'timeout', 'cut'];

/** The replies to one request that was sometimes served and sometimes failed. */
export interface Trial {
  served: Decoded[];
  failed: Decoded[];
}

/** Unlike the other failures, these are not how a rate limit, a full queue or a busy machine answers. */
export function isCrash({ status, error }: Decoded): boolean {
  return status === 500 || status === 502 || (status === 200 && error?.code === ERROR.internal);
}

/** Whether the request got something other than MCP's answer to it. */
export function isFailure(decoded: Decoded): boolean {
  const { exchange, status = 0, response, method, framing } = decoded;
  if (isCrash(decoded) || status >= 500 || status === 401 || status === 403) return true;
  if (response !== undefined || !shows(decoded, 'reply-body')) return false;
  if (LOST.includes(exchange.failure?.kind ?? exchange.reply?.ending)) return true;
  // Some legacy servers answer server/discover with a bare 404.
  if (status === 404 || status === 405) return method === 'initialize';
  return isAccepted(decoded) && framing === 'other' && exchange.reply?.ending === 'complete';
}

/** The 503s to requests that were answered when they were sent again. */
export const shed = view((endpoint): ReadonlySet<Decoded> => {
  const tries = groupBy(endpoint.some(({ status }) => status === 503) ? endpoint : [], ({ exchange, sessionSent }) =>
    JSON.stringify([exchange.conversation, sessionSent, exchange.request.method, exchange.request.body]),
  );
  const answered = [...tries.values()].filter((same) => same.at(-1)?.status !== 503);
  return new Set(answered.flat().filter(({ status }) => status === 503));
});

function requestOf(decoded: Decoded): string | undefined {
  return isSampled(decoded) && isMeant(decoded) && !modernFlaws(decoded)?.length
    ? `${decoded.method} ${askedFor(decoded)}`
    : undefined;
}

/** The one with the most failures comes first. */
export const trials = view((endpoint): Trial[] =>
  (endpoint.some(isFailure) ? [...groupBy(endpoint, requestOf).values()] : [])
    .map((tries) => ({
      served: tries.filter(({ result }) => result),
      // A retry in a session goes to the same instance, so one that is served clears it.
      failed: tries.filter((one) => isFailure(one) && !(one.sessionSent !== undefined && shed(endpoint).has(one))),
    }))
    .filter(({ served, failed }) => served.length > 0 && failed.length > 0)
    .sort((one, other) => other.failed.length - one.failed.length),
);

/** The exchanges that overlapped no other, each with the time for which the server had been left in peace. */
const alone = view((endpoint): ReadonlyMap<Decoded, number> => {
  const rests = new Map<Decoded, number>();
  let busyUntil = -Infinity;
  for (const [at, decoded] of endpoint.entries()) {
    const restMs = decoded.exchange.startedAt - busyUntil;
    busyUntil = Math.max(busyUntil, endedAt(decoded));
    const isOver = busyUntil <= (endpoint[at + 1]?.exchange.startedAt ?? Infinity);
    if (restMs >= 0 && isOver && shows(decoded, 'timing')) rests.set(decoded, restMs);
  }
  return rests;
});

function atRest(endpoint: DecodedTrace, exchanges: readonly Decoded[]): Decoded[] {
  return exchanges.filter((one) => (alone(endpoint).get(one) ?? 0) >= REST_MS);
}

/** Failing alone rules out a limit on concurrency, and a burst that is served straight after rules out one on rate. */
export function failsUnloaded(endpoint: DecodedTrace, { served, failed }: Trial): boolean {
  const lone = atRest(endpoint, failed);
  if (lone.length < FAILURES_ALONE) return false;
  const since = endedAt(lone.at(-1) as Decoded);
  const burst = served.filter(
    ({ exchange: { startedAt } }) => startedAt >= since && startedAt < since + BURST.withinMs,
  );
  return burst.filter((one) => !alone(endpoint).has(one)).length >= BURST.served;
}

function crashesOffAndOn({ served, failed }: Trial): boolean {
  const crashes = failed.filter(isCrash);
  const enough = crashes[0]?.method === 'tools/list' ? 2 : 1;
  return crashes.length >= enough && !couldBeRedeployed(served, crashes);
}

/** A trial whose failures neither load nor one outage accounts for. */
export const provenTrial = view((endpoint): Trial | undefined =>
  trials(endpoint).find((trial) => failsUnloaded(endpoint, trial) || crashesOffAndOn(trial)),
);

/** Whether a request that had failed never did so again when it was sent alone, many times. */
export function failsOnlyUnderLoad(endpoint: DecodedTrace): boolean {
  const isAlone = (one: Decoded): boolean => alone(endpoint).has(one);
  return (
    provenTrial(endpoint) === undefined &&
    trials(endpoint).some(
      ({ served, failed }) => served.filter(isAlone).length >= ALONE_TO_CLEAR && atRest(endpoint, failed).length === 0,
    )
  );
}

function mannerOf({ status, error, framing, exchange }: Decoded): string {
  return `${status} ${error?.code} ${framing} ${exchange.failure?.kind}`;
}

/** Every exchange, of whatever request, that ended as the failures of these trials did. */
export function failedAlike(endpoint: DecodedTrace, among: readonly Trial[]): Set<Decoded> {
  const manners = new Set(among.flatMap(({ failed }) => failed.map(mannerOf)));
  return new Set(manners.size === 0 ? [] : endpoint.filter((one) => !one.result && manners.has(mannerOf(one))));
}

/** The exchanges that reached a failing instance, and so say nothing of eras, sessions or the other instances. */
export const reachedFailing = view(
  (endpoint): ReadonlySet<Decoded> => failedAlike(endpoint, provenTrial(endpoint) ? trials(endpoint) : []),
);
