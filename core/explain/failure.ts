import { type Conversation, isRefused } from '../conversations.ts';
import type { Decoded, DecodedTrace } from '../decoder.ts';
import { asString } from '../jsonrpc.ts';
import { ERROR, MODERN_ERROR_CODES } from '../protocol.ts';
import { isRequest, mayHaveReconnected } from '../rules/client/shared.ts';
import { endedAt, isAccepted, shows } from '../views.ts';
import { meaningOf } from './meanings.ts';

/** The codes with which the SDKs' transports refuse a request. Tools use them too. */
const TRANSPORT_CODES = [-32000, -32001, ERROR.invalidRequest];
/** These ask the client to come back with credentials, or later. */
const TRY_AGAIN_STATUSES = [401, 403, 429];

/** A failure of the connection, as opposed to one request's own error, such as an unknown tool. */
function breaksConnection(decoded: Decoded): boolean {
  const { exchange, error, result, status = 0, method, answered, framing } = decoded;
  if (exchange.deliberate !== undefined || exchange.request.method !== 'POST' || result) return false;
  if (exchange.failure) return exchange.failure.kind !== 'abandoned';
  if (!shows(decoded, 'request-body')) return isRefused(decoded) || (status === 0 && framing !== 'empty');
  if (framing === 'other' && isRequest(decoded) && meaningOf(decoded) !== undefined) return true;
  if (method === 'initialize' || method === 'server/discover') return isRefused(decoded);
  if (error?.code === ERROR.methodNotFound && answered === 'modern') return false;
  // Without its list a client has no tools.
  if (method === 'tools/list' && error && error.code !== ERROR.methodNotFound) return true;
  if (!shows(decoded, 'reply-status') && TRANSPORT_CODES.includes(error?.code ?? 0)) {
    return method !== 'tools/call' || meaningOf(decoded) !== undefined;
  }
  return status >= 400 || MODERN_ERROR_CODES.includes(error?.code ?? 0);
}

/**
 * Whether a later success shows that the client dealt with this refusal. Any other refusal is a failure although the
 * next request works, which is just how a fleet with one odd instance looks.
 */
function isCue(decoded: Decoded, selected: string | undefined): boolean {
  const { status = 0, method, error, version } = decoded;
  if (method === undefined && selected === undefined) return true;
  if (method === 'initialize' || method === 'server/discover') return true;
  if (TRY_AGAIN_STATUSES.includes(status)) return true;
  return MODERN_ERROR_CODES.includes(error?.code ?? 0) && (selected === undefined || version !== selected);
}

/** The ids of the requests that the client gave up waiting for. */
function timedOut(all: readonly Decoded[]): Set<unknown> {
  const cancelled = all.filter(({ method }) => method === 'notifications/cancelled');
  return new Set(
    cancelled.flatMap(({ params }) =>
      /time.{0,2}out/i.test(asString(params?.reason) ?? '') ? [params?.requestId] : [],
    ),
  );
}

/** The first failure that the client never got over. A refused probe that a handshake follows is only its cue. */
export function firstFailure(trace: DecodedTrace, conversation: Conversation): Decoded | undefined {
  const all = conversation.turns.map(({ decoded }) => decoded);
  const opening = all.findLastIndex(({ method }) => method === 'initialize');
  const lastSuccess = all.findLastIndex(
    (one) => one.result !== undefined || (isAccepted(one) && one.sent.length > 0 && !one.error),
  );
  const { selected, decoded: handshake } = conversation.handshake ?? {};
  // A host logs its false starts, such as a transport that was refused, while its initialize waits for the answer.
  const isFalseStart = (one: Decoded): boolean =>
    handshake?.result !== undefined && one.method === undefined && one.exchange.startedAt < endedAt(handshake);
  const late = timedOut(all);
  const isUnlisted = ({ method, sent, response }: Decoded): boolean =>
    method === 'tools/list' && response === undefined && late.has(sent[0]?.id);
  const failed = all.find(
    (decoded, at) =>
      at >= opening &&
      !isFalseStart(decoded) &&
      (breaksConnection(decoded) || isUnlisted(decoded)) &&
      (at >= lastSuccess || !isCue(decoded, selected)),
  );
  if (failed) return failed.status === 404 && mayHaveReconnected(trace, conversation, failed) ? undefined : failed;
  return all.every(isRefused) ? all[0] : undefined;
}
