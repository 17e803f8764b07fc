import type { Wire } from '../../clients/wire/wire.ts';
import type { Decoded } from '../../core/decoder.ts';
import { clip } from '../../core/evidence.ts';
import { asString, isObject, type JsonObject } from '../../core/jsonrpc.ts';
import {
  firstRequestAfter,
  isUnanswered,
  LEGACY_ANSWER,
  OK,
  outcomeOf,
  RATE_LIMITED,
  UNAUTHORIZED,
} from '../../core/outcome.ts';
import { type Era, FIRST_MODERN, NEWEST_LEGACY } from '../../core/protocol.ts';
import {
  type Draft,
  initialize,
  initialized,
  legacyRequest,
  modernRequest,
  type Session,
} from '../../core/requests.ts';
import { RESULT_SHAPES } from '../../core/shapes.ts';
import type { ToolCall } from '../../core/target.ts';
import { selectedVersion } from '../../core/views.ts';
import { toBase64 } from '../../system/base64.ts';

export interface Walked {
  opening: Decoded;
  version?: string;
  /** The reply to its first request after opening. */
  listing?: Decoded;
  /** `isUntold`: the reply, or the lack of one, says nothing about the build. */
  failure?: { at: Decoded; reason: string; isUntold: boolean };
}

function failureAt(at: Decoded): Walked['failure'] {
  const outcome = outcomeOf(at);
  if (outcome === OK) return undefined;
  const said = asString(at.error?.message) ?? at.exchange.failure?.message;
  return {
    at,
    reason: `${at.method} failed with ${outcome}${said ? `: ${clip(said, 120)}` : ''}`,
    isUntold: isUnanswered(outcome) || outcome === RATE_LIMITED || outcome === UNAUTHORIZED,
  };
}

async function open(client: Era, wire: Wire): Promise<Decoded> {
  if (client !== 'legacy') {
    const probed = await wire.send(modernRequest(1, 'server/discover', { toBase64 }));
    if (client === 'modern' || outcomeOf(probed) !== LEGACY_ANSWER) return probed;
  }
  return wire.send(initialize(2, NEWEST_LEGACY));
}

function entriesOf({ method = '', result }: Decoded): JsonObject[] {
  const entries = result?.[RESULT_SHAPES.get(method)?.list?.field ?? ''];
  return Array.isArray(entries) ? entries.filter(isObject) : [];
}

/** A client may use on one instance whatever another listed. Only whole lists can be compared. */
export function failureToList(known: Decoded | undefined, listing: Decoded | undefined): Walked['failure'] {
  if (known === undefined || listing === undefined || listing.result?.nextCursor !== undefined) return undefined;
  const names = new Set(entriesOf(listing).map(({ name }) => name));
  const missing = entriesOf(known).flatMap(({ name }) => (names.has(name) ? [] : [String(name)]));
  if (missing.length === 0) return undefined;
  return { at: listing, reason: `${listing.method} lacks ${clip(missing.join(', '), 120)}`, isUntold: false };
}

/** Sends a client's opening request to one instance and all that follows to another, up to the first failure. */
export async function converse(client: Era, first: Wire, second: Wire, call: ToolCall | undefined): Promise<Walked> {
  const opening = await open(client, first);
  const refusal = failureAt(opening);
  if (refusal !== undefined) return { opening, failure: refusal };

  const selected = selectedVersion(opening);
  const session: Session | undefined =
    selected === undefined ? undefined : { version: selected, id: opening.sessionIssued };
  const walked: Walked = { opening, version: selected ?? FIRST_MODERN };
  const request = (id: number, method: string, params?: JsonObject, inputSchema?: unknown): Draft =>
    session ? legacyRequest(id, session, method, params) : modernRequest(id, method, { toBase64, params, inputSchema });
  async function send(draft: Draft): Promise<Decoded | undefined> {
    if (walked.failure !== undefined) return undefined;
    const decoded = await second.send(draft);
    walked.failure = failureAt(decoded);
    return decoded;
  }

  if (session) await send(initialized(session));
  walked.listing = await send(request(3, firstRequestAfter(opening)));
  if (call && walked.listing) {
    const { inputSchema } = entriesOf(walked.listing).find(({ name }) => name === call.tool) ?? {};
    await send(request(4, 'tools/call', { name: call.tool, arguments: call.arguments }, inputSchema));
  }
  return walked;
}
