import { b64encode } from 'k6/encoding';
import http, { type RefinedParams, type RefinedResponse } from 'k6/http';
import { type Decoded, decodeWith } from '../../core/decoder.ts';
import type { Exchange, HeaderLine, TransportFailure } from '../../core/exchange.ts';
import { withHeader } from '../../core/headers.ts';
import { labReport } from '../../core/lab-report.ts';
import { HEADER } from '../../core/protocol.ts';
import type { Draft } from '../../core/requests.ts';
// k6 cannot resolve a package by name.
import { createParser } from '../../node_modules/eventsource-parser/dist/index.js';
import { settings } from './settings.ts';

export type Response = RefinedResponse<'text'>;

/** A request with its answer. Turning it into an exchange costs more than sending it, so that is left until needed. */
export interface Sent {
  draft: Draft;
  response: Response;
  endedAt: number;
  /** The session id that was added to the draft. */
  session?: string | undefined;
  deliberate?: string | undefined;
}

export const toBase64 = (text: string): string => b64encode(text);

export function paramsFor(
  { headers }: Draft,
  timeout = settings.timeoutMs,
): RefinedParams<'text'> & { headers: Record<string, string> } {
  return { headers: { ...settings.headers, ...Object.fromEntries(headers) }, timeout, redirects: 0 };
}

let setsCookies = false;

export function transmit(draft: Draft, params = paramsFor(draft), session?: string): Sent {
  if (session !== undefined) params.headers[HEADER.session] = session;
  // The SDKs' clients keep no cookies, so affinity by cookie must not help here either.
  const used = setsCookies ? { ...params, jar: new http.CookieJar() } : params;
  const response = http.request<'text'>(draft.method, settings.url, draft.body, used);
  setsCookies ||= response.headers['Set-Cookie'] !== undefined;
  return { draft, response, endedAt: Date.now(), session };
}

/** From https://grafana.com/docs/k6/latest/javascript-api/error-codes/ */
function failureKind(code: number): TransportFailure['kind'] {
  if (code === 1050 || code === 1211) return 'timeout';
  if (code === 1212) return 'refused';
  if (code === 1220 || code === 1201) return 'reset';
  if (code >= 1100 && code < 1200) return 'dns';
  return code >= 1300 && code < 1400 ? 'tls' : 'other';
}

function answerOf({ status, headers, body, error, error_code, timings }: Response): Partial<Exchange> {
  if (status !== 0) {
    const lines = Object.entries(headers);
    const reply = { status, headers: lines, body: body ?? '', headersAfterMs: timings.waiting };
    return { reply: { ...reply, ending: 'complete' }, ...labReport(lines) };
  }
  const kind = failureKind(error_code);
  const isStream = /^(event|data|id|retry|):/.test(body ?? '');
  if (!isStream) return { failure: { kind, message: error.split(settings.url).join('the URL') } };
  // Of a reply that does not end, k6 keeps the body alone. Events imply this status and this type.
  const implied: HeaderLine[] = [['Content-Type', 'text/event-stream']];
  const ending = kind === 'timeout' ? 'timeout' : 'cut';
  return {
    reply: { status: 200, headers: implied, body: body ?? '', ending, headersAfterMs: timings.waiting },
    unseen: ['reply-status', 'reply-headers'],
  };
}

export function exchangeOf({ draft, response, endedAt, session, deliberate }: Sent): Exchange {
  const durationMs = response.timings.duration;
  const headers = session === undefined ? draft.headers : withHeader(draft.headers, HEADER.session, session);
  const request = { ...draft, headers, url: '' };
  return { transport: 'http', startedAt: endedAt - durationMs, durationMs, request, deliberate, ...answerOf(response) };
}

export function decode(sent: Sent): Decoded {
  return decodeWith(createParser, exchangeOf(sent), 0);
}
