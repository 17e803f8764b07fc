import { DEFAULT_SAMPLES } from '../../core/census/census.ts';
import { isRefusedForSession } from '../../core/census/sessions.ts';
import type { Decoded } from '../../core/decoder.ts';
import type { JsonObject } from '../../core/jsonrpc.ts';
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
import { offers, setFields } from './asker.ts';
import { readOn } from './operations.ts';

/** Equal requests go out together, so that round-robin deals them to consecutive instances. */
export const BATCH = 15;
/** Enough for round-robin to come round to a session's own instance in a pool of this size. */
const MOST_TRIES_TO_REVIVE = 20;
/** A longer tool list is read to its end in only some of the samples. */
const PAGES_PER_SAMPLE = 25;
/** The most requests that one sample takes, for a wire's limit. */
export const REQUESTS_PER_SAMPLE = 7 + 4 * PAGES_PER_SAMPLE;

const SAMPLING = { fresh: true, repeatsList: true };

interface Batch {
  count: number;
  isFirst: boolean;
  /** How many of its tool lists to read beyond the first page, and how far. */
  wholeLists: number;
  mostPages: number;
}

interface Opened extends Session {
  conversation: string | undefined;
  offersTools: boolean;
}

function offersTools(opening: Decoded): boolean {
  return offers(opening, 'tools');
}

async function readLaterPages(wire: Wire, firstPages: readonly Decoded[], batch: Batch): Promise<Decoded[]> {
  const read = async (first: Decoded): Promise<Decoded[]> => {
    const { request, conversation = '' } = first.exchange;
    const ask = (params: JsonObject): Promise<Decoded> => {
      const draft = setFields(request, { id: wire.nextId(), params: { ...first.params, ...params } });
      return wire.send(draft, { ...SAMPLING, conversation });
    };
    return (await readOn(first, batch.mostPages, ask)).pages;
  };
  return [...firstPages, ...(await Promise.all(firstPages.slice(0, batch.wholeLists).map(read))).flat()];
}

function open(wire: Wire, count: number, draft: () => Draft): Promise<Decoded[]> {
  const send = (): Promise<Decoded> => wire.send(draft(), { ...SAMPLING, conversation: `census ${wire.nextId()}` });
  return Promise.all(Array.from({ length: count }, send));
}

function inEach(wire: Wire, opened: readonly Opened[], draft: (session: Opened) => Draft): Promise<Decoded[]> {
  return Promise.all(opened.map((one) => wire.send(draft(one), { ...SAMPLING, conversation: one.conversation ?? '' })));
}

async function questionEach(wire: Wire, sessions: readonly Opened[], batch: Batch): Promise<Decoded[]> {
  const question = (session: Opened): Draft =>
    legacyRequest(wire.nextId(), session, session.offersTools ? 'tools/list' : 'ping');
  return readLaterPages(wire, await inEach(wire, sessions, question), batch);
}

/** A session that works again after a refusal had not expired. */
async function revive(wire: Wire, session: Opened): Promise<void> {
  for (let tries = 0; tries < MOST_TRIES_TO_REVIVE; tries++) {
    const replies = await inEach(wire, [session], initialized);
    if (!replies.every(isRefusedForSession)) return;
  }
}

async function useSessions(wire: Wire, sessions: readonly Opened[], batch: Batch): Promise<Decoded[]> {
  // In the order of opening, a pool whose size divides the batch would send each request home by luck.
  const reversed = sessions.toReversed();
  const readied = await inEach(wire, reversed, initialized);
  const lost = reversed[readied.findIndex(isRefusedForSession)];
  if (lost && batch.isFirst) await revive(wire, lost);
  const ready = reversed.filter((_, position) => isAccepted(readied[position] as Decoded));
  const answers = await questionEach(wire, ready, batch);
  // The wire tries again, when it closes, to end those whose DELETE goes astray.
  await inEach(wire, sessions, endSession);
  return [...readied, ...answers];
}

/** With no session to tell them apart, one conversation's requests sample the pool as well as many. */
async function useStateless(wire: Wire, stateless: readonly Opened[], batch: Batch): Promise<Decoded[]> {
  const [first] = stateless;
  if (first === undefined) return [];
  await inEach(wire, [first], initialized);
  return questionEach(
    wire,
    stateless.map(() => first),
    batch,
  );
}

async function sampleLegacy(wire: Wire, batch: Batch): Promise<Decoded[]> {
  const handshakes = await open(wire, batch.count, () => initialize(wire.nextId(), NEWEST_LEGACY));
  const opened = handshakes.flatMap((handshake): Opened[] => {
    const version = selectedVersion(handshake);
    if (version === undefined) return [];
    const { sessionIssued: id, exchange } = handshake;
    return [{ version, id, conversation: exchange.conversation, offersTools: offersTools(handshake) }];
  });
  const [stateless, sessions] = [
    opened.filter(({ id }) => id === undefined),
    opened.filter(({ id }) => id !== undefined),
  ];
  return [
    ...handshakes,
    ...(await useSessions(wire, sessions, batch)),
    ...(await useStateless(wire, stateless, batch)),
  ];
}

async function sampleModern(wire: Wire, batch: Batch): Promise<Decoded[]> {
  const ask = (method: string): Promise<Decoded[]> =>
    open(wire, batch.count, () => modernRequest(wire.nextId(), method, { toBase64 }));
  const discoveries = await ask('server/discover');
  const hasTools = discoveries.some((discovery) => discovery.answered === 'modern' && offersTools(discovery));
  return hasTools ? [...discoveries, ...(await readLaterPages(wire, await ask('tools/list'), batch))] : discoveries;
}

/**
 * Samples both lanes on fresh connections, for `censusOf` and the fleet rules to read. Nothing else may use the wire
 * meanwhile: other requests in between would let round-robin hide an instance. `toolPages` is the list's known length.
 */
export async function takeCensus(wire: Wire, samples = DEFAULT_SAMPLES, toolPages = 1): Promise<void> {
  const wholeLists = Math.floor((samples * PAGES_PER_SAMPLE) / toolPages);
  for (const sample of [sampleModern, sampleLegacy]) {
    for (let taken = 0; taken < samples && wire.stopped === undefined; taken += BATCH) {
      const replies = await sample(wire, {
        count: Math.min(BATCH, samples - taken),
        isFirst: taken === 0,
        wholeLists: Math.max(0, wholeLists - taken),
        mostPages: toolPages + PAGES_PER_SAMPLE,
      });
      const isTimeout = ({ exchange }: Decoded): boolean =>
        [exchange.failure?.kind, exchange.reply?.ending].includes('timeout');
      if (replies.some(isTimeout)) break;
    }
  }
}
