import { DEFAULT_SAMPLES } from '../../core/census/census.ts';
import { isRefusedForSession } from '../../core/census/sessions.ts';
import type { Decoded } from '../../core/decoder.ts';
import { asObject } from '../../core/jsonrpc.ts';
import { NEWEST_LEGACY } from '../../core/protocol.ts';
import {
  type Draft,
  endSession,
  initialize,
  initialized,
  legacyRequest,
  modernRequest,
  type Session,
} from '../../core/requests.ts';
import { isAccepted, selectedVersion } from '../../core/views.ts';
import { toBase64 } from '../../system/base64.ts';
import type { Wire } from '../wire/wire.ts';

/** Equal requests go out together, so that round-robin deals them to consecutive instances. */
export const BATCH = 15;
/** Enough for round-robin to come round to a session's own instance in a pool of this size. */
const MOST_TRIES_TO_REVIVE = 20;
/** The most requests that one sample takes, for a wire's limit. */
export const REQUESTS_PER_SAMPLE = 7;

interface Opened extends Session {
  conversation: string | undefined;
  offersTools: boolean;
}

function offersTools({ result }: Decoded): boolean {
  return asObject(result?.capabilities)?.tools !== undefined;
}

function open(wire: Wire, count: number, draft: () => Draft): Promise<Decoded[]> {
  const send = (): Promise<Decoded> => wire.send(draft(), { fresh: true, conversation: `census ${wire.nextId()}` });
  return Promise.all(Array.from({ length: count }, send));
}

function inEach(wire: Wire, opened: readonly Opened[], draft: (session: Opened) => Draft): Promise<Decoded[]> {
  return Promise.all(opened.map((one) => wire.send(draft(one), { fresh: true, conversation: one.conversation ?? '' })));
}

function question(wire: Wire, session: Opened): Draft {
  return legacyRequest(wire.nextId(), session, session.offersTools ? 'tools/list' : 'ping');
}

/** A session that works again after a refusal had not expired. */
async function revive(wire: Wire, session: Opened): Promise<void> {
  for (let tries = 0; tries < MOST_TRIES_TO_REVIVE; tries++) {
    const replies = await inEach(wire, [session], initialized);
    if (!replies.every(isRefusedForSession)) return;
  }
}

async function useSessions(wire: Wire, sessions: readonly Opened[], isFirst: boolean): Promise<Decoded[]> {
  // In the order of opening, a pool whose size divides the batch would send each request home by luck.
  const reversed = sessions.toReversed();
  const readied = await inEach(wire, reversed, initialized);
  const lost = reversed[readied.findIndex(isRefusedForSession)];
  if (lost && isFirst) await revive(wire, lost);
  const ready = reversed.filter((_, position) => isAccepted(readied[position] as Decoded));
  const answers = await inEach(wire, ready, (session) => question(wire, session));
  // The wire tries again, when it closes, to end those whose DELETE goes astray.
  await inEach(wire, sessions, endSession);
  return [...readied, ...answers];
}

/** With no session to tell them apart, one conversation's requests sample the pool as well as many. */
async function useStateless(wire: Wire, stateless: readonly Opened[]): Promise<Decoded[]> {
  const [first] = stateless;
  if (first === undefined) return [];
  await inEach(wire, [first], initialized);
  return inEach(
    wire,
    stateless.map(() => first),
    (session) => question(wire, session),
  );
}

async function sampleLegacy(wire: Wire, count: number, isFirst: boolean): Promise<Decoded[]> {
  const handshakes = await open(wire, count, () => initialize(wire.nextId(), NEWEST_LEGACY));
  const opened = handshakes.flatMap((handshake): Opened[] => {
    const version = selectedVersion(handshake);
    if (version === undefined) return [];
    const { sessionIssued: id, exchange } = handshake;
    return [{ version, id, conversation: exchange.conversation, offersTools: offersTools(handshake) }];
  });
  return [
    ...handshakes,
    ...(await useSessions(
      wire,
      opened.filter(({ id }) => id !== undefined),
      isFirst,
    )),
    ...(await useStateless(
      wire,
      opened.filter(({ id }) => id === undefined),
    )),
  ];
}

async function sampleModern(wire: Wire, count: number): Promise<Decoded[]> {
  const ask = (method: string): Promise<Decoded[]> =>
    open(wire, count, () => modernRequest(wire.nextId(), method, { toBase64 }));
  const discoveries = await ask('server/discover');
  const hasTools = discoveries.some((discovery) => discovery.answered === 'modern' && offersTools(discovery));
  return hasTools ? [...discoveries, ...(await ask('tools/list'))] : discoveries;
}

/**
 * Samples both lanes on fresh connections, for `censusOf` and the fleet rules to read. Nothing else may use the wire
 * meanwhile: other requests in between would let round-robin hide an instance.
 */
export async function takeCensus(wire: Wire, samples = DEFAULT_SAMPLES): Promise<void> {
  for (const sample of [sampleModern, sampleLegacy]) {
    for (let taken = 0; taken < samples && wire.stopped === undefined; taken += BATCH) {
      const replies = await sample(wire, Math.min(BATCH, samples - taken), taken === 0);
      const isTimeout = ({ exchange }: Decoded): boolean =>
        [exchange.failure?.kind, exchange.reply?.ending].includes('timeout');
      if (replies.some(isTimeout)) break;
    }
  }
}
