import type { Decoded } from '../../core/decoder.ts';
import { withHeader } from '../../core/headers.ts';
import { asObject, type JsonObject } from '../../core/jsonrpc.ts';
import { type Draft, legacyRequest, type ModernOptions, modernRequest, type Session } from '../../core/requests.ts';
import { toBase64 } from '../../system/base64.ts';
import type { SendOptions, Wire } from '../wire/wire.ts';

/** On stdio this is the one process that gets every modern request. */
export const MODERN = { conversation: 'modern' };

/** Sends a well-formed request on one lane. `inputSchema` is the called tool's. */
export type Ask = (
  method: string,
  params?: JsonObject,
  more?: SendOptions & { inputSchema?: unknown },
) => Promise<Decoded>;

export function modernDraft(wire: Wire, method: string, options: Partial<ModernOptions> = {}): Draft {
  return modernRequest(wire.nextId(), method, { toBase64, ...options });
}

export function modernAsker(wire: Wire): Ask {
  return (method, params = {}, { inputSchema, ...options } = {}) =>
    wire.send(modernDraft(wire, method, { params, inputSchema }), { ...MODERN, ...options });
}

export function legacyAsker(wire: Wire, session: Session, conversation: string): Ask {
  return (method, params, more) =>
    wire.send(legacyRequest(wire.nextId(), session, method, params), { conversation, ...more });
}

/** Sends what a correct client would not, in a conversation of its own unless the server is a process. */
export function sendWrong(wire: Wire, deliberate: string, draft: Draft): Promise<Decoded> {
  return wire.send(draft, { deliberate, ...(wire.transport === 'stdio' ? MODERN : { conversation: deliberate }) });
}

export function setHeader(draft: Draft, name: string, value: string | undefined): Draft {
  return { ...draft, headers: withHeader(draft.headers, name, value) };
}

export function setFields(draft: Draft, fields: JsonObject): Draft {
  return { ...draft, body: JSON.stringify({ ...JSON.parse(draft.body), ...fields }) };
}

export function offers({ result }: Decoded, capability: string): boolean {
  return asObject(result?.capabilities)?.[capability] !== undefined;
}
