import type { Decoded } from './decoder.ts';
import { clip } from './evidence.ts';
import { mediaType } from './headers.ts';
import { asString } from './jsonrpc.ts';
import { resumePoint } from './resumption.ts';
import { shows } from './views.ts';

const MOST_QUOTED_CHARACTERS = 100;
/** These come from in front of the server, or say "not now" or "not you" whatever the request was. */
const INCONCLUSIVE_STATUSES = [301, 302, 303, 307, 308, 401, 403, 407, 408, 413, 429, 502, 503, 504];

/** Whether the reply is the server's whole answer to this very request, so that a rule may hold it to the spec. */
export function isConclusive(decoded: Decoded): boolean {
  const { exchange, response, status } = decoded;
  if (exchange.reply === undefined || INCONCLUSIVE_STATUSES.includes(status ?? 0)) return false;
  // A subscription has no response for as long as it lasts.
  if (response !== undefined || (decoded.method === 'subscriptions/listen' && decoded.received.length > 0)) return true;
  if (resumePoint(decoded) !== undefined) return false;
  return status !== undefined && exchange.reply.ending === 'complete' && shows(decoded, 'reply-body');
}

export function quoted(text: string): string {
  return `"${clip(text.trim().replace(/\s+/g, ' '), MOST_QUOTED_CHARACTERS)}"`;
}

function describeBody({ exchange, error, response, framing, sseEndpoint }: Decoded): string {
  if (error !== undefined) return `error ${error.code} ${quoted(asString(error.message) ?? '')}`;
  if (response !== undefined) return 'a result';
  if (sseEndpoint !== undefined) return 'an HTTP+SSE stream';
  if (framing === 'sse') return 'a stream with no response';
  if (framing === 'empty') return 'no body';
  return mediaType(exchange.reply?.headers) === 'text/html' ? 'an HTML page' : quoted(exchange.reply?.body ?? '');
}

/** A reply in a few words, such as `HTTP 400 with error -32602 "Invalid params"`. */
export function describeReply(decoded: Decoded): string {
  const { exchange, status } = decoded;
  if (exchange.reply === undefined) return `no reply (${exchange.failure?.message.replace(/\.$/, '') ?? 'none seen'})`;
  return status === undefined ? describeBody(decoded) : `HTTP ${status} with ${describeBody(decoded)}`;
}

/** Words joined as in a sentence: "a, b and c". */
export function inWords(words: Iterable<string>): string {
  const all = [...new Set(words)];
  return all.length < 2 ? all.join('') : `${all.slice(0, -1).join(', ')} and ${all.at(-1)}`;
}
