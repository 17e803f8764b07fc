import { toolListings } from '../../core/census/tools.ts';
import { decodeTrace } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import { profileOf } from '../../core/probe/profile.ts';
import { NEWEST_LEGACY } from '../../core/protocol.ts';
import { isConclusive } from '../../core/replies.ts';
import { openStream } from '../../core/requests.ts';
import { discoveries, isAgreed, isModernResult } from '../../core/rules/server/seen.ts';
import type { ToolCall } from '../../core/target.ts';
import type { Wire } from '../wire/wire.ts';
import { modernAsker } from './asker.ts';
import { askAsBrowser } from './browser.ts';
import { takeCensus } from './census.ts';
import { climbLadder, type Step } from './ladder.ts';
import { callOnLegacy, examineLegacy, propose, STREAM_WAIT_MS, tryRevisions } from './legacy.ts';
import { callOnModern, examineModern } from './modern.ts';
import { walkPath } from './path.ts';
import { recheckFailures } from './recheck.ts';
import { tryHttpSse } from './sse.ts';

export interface ScriptOptions {
  call?: ToolCall | undefined;
  /** Fresh connections on each lane for the census. 0 takes none. */
  samples?: number | undefined;
  /** How long to leave streams quiet, to see whether they are cut. */
  idleMs?: number | undefined;
}

export interface Opening {
  discover: Decoded;
  handshake: Decoded;
  /** Whether it is worth sending more. */
  mayBeMcp: boolean;
}

const MOST_OPENING_TRIES = 3;
const NO_POST_HERE = [400, 404, 405];

function isPassingFault({ status = 0, exchange }: Decoded): boolean {
  return status >= 500 || exchange.failure?.kind === 'reset' || exchange.reply?.ending === 'cut';
}

/** One bad instance in a pool must not decide the whole probe. */
async function persist(send: () => Promise<Decoded>): Promise<Decoded> {
  for (let tries = 1; ; tries++) {
    const decoded = await send();
    if (tries === MOST_OPENING_TRIES || !isPassingFault(decoded)) return decoded;
  }
}

/** The first request of each lane and, where neither is served, the first of the HTTP+SSE transport. */
export async function open(wire: Wire): Promise<Opening> {
  const [discover, handshake] = await Promise.all([
    persist(() => modernAsker(wire)('server/discover')),
    persist(() => propose(wire, NEWEST_LEGACY)),
  ]);
  const isServed = discover.answered === 'modern' || handshake.result !== undefined;
  const isSse = !isServed && NO_POST_HERE.includes(handshake.status ?? 0) && (await tryHttpSse(wire));
  const isRefused = isConclusive(handshake) && (handshake.response !== undefined || handshake.status === 400);
  return { discover, handshake, mayBeMcp: !isSse && (isServed || isRefused) };
}

/** Gives the handshake in whose session the lane was questioned, if any succeeded. */
async function walkLegacy(wire: Wire, first: Decoded): Promise<Decoded | undefined> {
  if (isAgreed(first)) {
    await Promise.all([examineLegacy(wire, first), tryRevisions(wire, first)]);
    return first;
  }
  if (!isConclusive(first)) return undefined;
  const version = (await tryRevisions(wire, first)).findLast(isAgreed)?.version;
  if (version === undefined) return undefined;
  const handshake = await propose(wire, version);
  await examineLegacy(wire, handshake);
  return handshake;
}

/** An older client whose handshake is refused goes on to try the HTTP+SSE transport. */
async function fallBackToSse(wire: Wire, { discover, handshake }: Opening): Promise<void> {
  if (handshake.result !== undefined || !isModernResult(discover)) return;
  await wire.send(openStream(), { conversation: 'http+sse', until: () => true, timeoutMs: STREAM_WAIT_MS });
}

async function walkModern(wire: Wire, discover: Decoded): Promise<void> {
  if (isModernResult(discover)) await examineModern(wire, discover);
  // A modern lane may lack only server/discover.
  else if (discover.error !== undefined) await modernAsker(wire)('tools/list');
}

/** Sends the whole probe over HTTP, and gives the ladder. All else that it learned is in the wire's trace. */
export async function runScript(wire: Wire, { call, samples, idleMs }: ScriptOptions): Promise<Step[]> {
  const opening = await open(wire);
  if (!opening.mayBeMcp) return [];
  const { discover } = opening;
  const [ladder, handshake] = await Promise.all([
    climbLadder(wire, discover, opening.handshake),
    walkLegacy(wire, opening.handshake),
    walkModern(wire, discover),
    fallBackToSse(wire, opening),
  ]);
  // Round-robin over legacy and modern-only instances can deal each opening to the wrong one.
  const walked = decodeTrace(wire.trace);
  const isMcp = opening.handshake.answered === 'modern' || profileOf(walked).era !== 'unknown';
  if (!isMcp) return ladder;
  await takeCensus(wire, samples, Math.max(1, ...toolListings(walked).map(({ pages }) => pages.length)));
  const sampled = decodeTrace(wire.trace);
  if (samples !== 0) await recheckFailures(wire, sampled);
  // In a mixed fleet, the census may have found a modern lane that the first request missed.
  const served = discoveries(sampled).find(isModernResult);
  await Promise.all([
    served && !isModernResult(discover) && examineModern(wire, served),
    askAsBrowser(wire, served, handshake),
    walkPath(wire, served ?? discover, idleMs),
  ]);
  // Calls come last and one at a time, since a tool may change what the server lists.
  if (call && served) await callOnModern(wire, served, call);
  if (call && handshake?.version) await callOnLegacy(wire, handshake.version, call);
  return ladder;
}
