import type { Decoded } from '../../core/decoder.ts';
import { firstRequestAfter } from '../../core/outcome.ts';
import { HEADER, LEGACY_REVISIONS } from '../../core/protocol.ts';
import {
  type Draft,
  endSession,
  initialize,
  initialized,
  legacyRequest,
  openStream,
  type Session,
} from '../../core/requests.ts';
import { isAgreed } from '../../core/rules/server/seen.ts';
import type { ToolCall } from '../../core/target.ts';
import { isAccepted, selectedVersion } from '../../core/views.ts';
import type { Wire } from '../wire/wire.ts';
import { legacyAsker, sendWrong, setFields, setHeader } from './asker.ts';
import { sendMistakes } from './modern.ts';
import { callTool, useOperations } from './operations.ts';

/** After the last legacy revision and before the first modern one, so it can never be published. */
const INVENTED_VERSION = '2026-01-01';
const UNKNOWN_SESSION = '00000000-0000-4000-8000-000000000000';
/** A shorter id may be a counter, whose neighbours are other people's. */
const SHORTEST_RANDOM_ID = 16;
/** Some servers hold a stream's headers until its first event, which may never come. */
export const STREAM_WAIT_MS = 1000;

export function propose(wire: Wire, version: string): Promise<Decoded> {
  return wire.send(initialize(wire.nextId(), version), { conversation: `legacy ${version} ${wire.nextId()}` });
}

export function proposeInvented(wire: Wire): Promise<Decoded> {
  const options = { deliberate: 'proposes a version that does not exist', conversation: 'invented version' };
  return wire.send(initialize(wire.nextId(), INVENTED_VERSION), options);
}

/** Finishes a handshake as a client would, and gives its session, unless a client would have to disconnect. */
async function enter(wire: Wire, handshake: Decoded): Promise<(Session & { conversation: string }) | undefined> {
  const version = selectedVersion(handshake);
  if (version === undefined || !isAgreed(handshake)) return undefined;
  const { conversation = '' } = handshake.exchange;
  const session = { version, id: handshake.sessionIssued, conversation };
  await wire.send(initialized(session), { conversation });
  return session;
}

export async function tryRevision(wire: Wire, version: string): Promise<Decoded> {
  const handshake = await propose(wire, version);
  const session = await enter(wire, handshake);
  if (session)
    await legacyAsker(wire, session, session.conversation)(firstRequestAfter(handshake), undefined, {
      repeatsList: true,
    });
  return handshake;
}

/** Proposes every published revision but the one already tried, and one that does not exist. */
export async function tryRevisions(wire: Wire, tried: Decoded): Promise<Decoded[]> {
  const [handshakes] = await Promise.all([
    Promise.all(LEGACY_REVISIONS.map((version) => (version === tried.version ? tried : tryRevision(wire, version)))),
    proposeInvented(wire),
  ]);
  return handshakes;
}

/** An id that was never issued, shaped like a real one so that a server looks it up and does not just reject its form. */
function lookalikeOf(id: string): string {
  const other = id.slice(0, -8) + id.slice(-8).replace(/[^\W_]/g, (character) => (character === '0' ? '1' : '0'));
  return id.length < SHORTEST_RANDOM_ID || other === id ? UNKNOWN_SESSION : other;
}

async function examineTransport(wire: Wire, session: Session & { conversation: string }): Promise<void> {
  const ping = (id = session.id): Draft => legacyRequest(wire.nextId(), { ...session, id }, 'ping');
  await Promise.all([
    wire.send(openStream(session), {
      conversation: session.conversation,
      timeoutMs: STREAM_WAIT_MS,
      until: () => true,
    }),
    sendMistakes(wire, {
      'has a version header that does not exist': setHeader(ping(), HEADER.version, INVENTED_VERSION),
      'has a null id': setFields(ping(), { id: null }),
      'has null for a body': { ...ping(), body: 'null' },
      ...(session.id !== undefined && {
        'leaves out the session id': setHeader(ping(), HEADER.session, undefined),
        'has a session id that was never issued': ping(lookalikeOf(session.id)),
      }),
    }),
  ]);
}

/** Questions a legacy lane in the session that a handshake opened, and ends that session. */
export async function examineLegacy(wire: Wire, handshake: Decoded): Promise<void> {
  const session = await enter(wire, handshake);
  if (session === undefined) return;
  const { conversation } = session;
  const ask = legacyAsker(wire, session, conversation);
  await Promise.all([ask('ping'), useOperations(ask, handshake)]);
  if (wire.transport !== 'http') return;
  // These come last, since some servers drop a session that has misbehaved.
  await examineTransport(wire, session);
  if (session.id === undefined || !isAccepted(await wire.send(endSession(session), { conversation }))) return;
  await sendWrong(wire, 'uses a session that has ended', legacyRequest(wire.nextId(), session, 'ping'));
}

export async function callOnLegacy(wire: Wire, version: string, call: ToolCall): Promise<void> {
  const handshake = await propose(wire, version);
  const session = await enter(wire, handshake);
  if (session) await callTool(legacyAsker(wire, session, session.conversation), handshake, call);
}
