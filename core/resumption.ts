// A legacy server may close a request's stream early. The client asks for the rest with GET and Last-Event-ID.
import type { Decoded } from './decoder.ts';
import type { Exchange } from './exchange.ts';
import { headerValue } from './headers.ts';

export const LAST_EVENT_ID = 'Last-Event-ID';

/** A stream's text without the event that it may have broken off in. */
function wholeEvents({ reply }: Exchange): string {
  const text = (reply?.body ?? '').replace(/\r\n?/g, '\n');
  return `${text.slice(0, Math.max(0, text.lastIndexOf('\n\n')))}\n\n`;
}

/** The last value that a stream gave an SSE field. */
export function lastField(stream: Exchange, field: 'id' | 'retry'): string | undefined {
  return [...wholeEvents(stream).matchAll(new RegExp(`^${field}: ?(.*)`, 'gm'))].at(-1)?.[1];
}

/** The event id from which a client may resume a request that has no response yet. */
export function resumePoint({ asked, framing, response, sent, exchange }: Decoded): string | undefined {
  if (response !== undefined || framing !== 'sse' || asked !== 'legacy' || (sent[0]?.id ?? null) === null)
    return undefined;
  return ['complete', 'cut'].includes(exchange.reply?.ending ?? '')
    ? lastField(exchange, 'id') || undefined
    : undefined;
}

export function resumesFrom({ exchange: { request } }: Decoded): string | undefined {
  return request.method === 'GET' ? headerValue(request.headers, LAST_EVENT_ID) : undefined;
}

/** An exchange as if the rest of its stream had come on the same connection. */
export function continued(exchange: Exchange, rest: Decoded): Exchange {
  if (exchange.reply === undefined || rest.framing !== 'sse') return exchange;
  return { ...exchange, reply: { ...exchange.reply, body: wholeEvents(exchange) + wholeEvents(rest.exchange) } };
}

/** Gives each request the messages that came for it on later connections. */
export function joinResumed(trace: Decoded[], decode: (exchange: Exchange, index: number) => Decoded): Decoded[] {
  if (!trace.some(resumesFrom)) return trace;
  const joined = [...trace];
  const waiting = new Map<string, Decoded>();
  const keyOf = ({ exchange, sessionSent, sessionIssued }: Decoded, eventId: string | undefined): string =>
    JSON.stringify([exchange.request.url, sessionSent ?? sessionIssued, eventId]);
  for (const decoded of trace) {
    const key = keyOf(decoded, resumesFrom(decoded));
    const begun = waiting.get(key);
    waiting.delete(key);
    const soFar = begun ? decode(continued(begun.exchange, decoded), begun.index) : decoded;
    if (begun) joined[begun.index] = { ...soFar, exchange: (trace[begun.index] as Decoded).exchange };
    if (resumePoint(soFar) !== undefined) waiting.set(keyOf(soFar, resumePoint(soFar)), soFar);
  }
  return joined;
}
