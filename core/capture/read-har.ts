import { decodeBase64 } from '../base64.ts';
import { UsageError } from '../errors.ts';
import type { Ending, Exchange, HeaderLine, Trace, TransportFailure, Unseen, WireReply } from '../exchange.ts';
import { headerValue } from '../headers.ts';
import { asObject, asString, isObject, type JsonObject } from '../jsonrpc.ts';

const ENDINGS: readonly Ending[] = ['complete', 'open', 'abandoned', 'cut', 'timeout', 'too-large'];
const FAILURE_WORDS: readonly [RegExp, TransportFailure['kind']][] = [
  [/refused|failed to connect|couldn't connect/i, 'refused'],
  [/not.resolve/i, 'dns'],
  [/ssl|tls|cert/i, 'tls'],
  [/timed.out/i, 'timeout'],
  [/reset|empty.re/i, 'reset'],
  [/aborted/i, 'abandoned'],
];

/** A browser's or curl's words for why there was no reply. */
export function failureFrom(message: string): TransportFailure {
  return { kind: FAILURE_WORDS.find(([words]) => words.test(message))?.[1] ?? 'other', message };
}

const asNumber = (value: unknown): number | undefined => (Number.isFinite(value) ? (value as number) : undefined);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const objectsIn = (value: unknown): JsonObject[] => listOf(value).filter(isObject);
const text = (value: unknown): string => asString(value) ?? '';

function linesOf(headers: unknown): HeaderLine[] {
  return objectsIn(headers).map(({ name, value }) => [text(name), text(value)]);
}

function contentOf(content: unknown): string | undefined {
  const { text: body, encoding } = asObject(content) ?? {};
  if (typeof body !== 'string') return undefined;
  return text(encoding).toLowerCase() === 'base64' ? decodeBase64(body) : body;
}

function ownReply(reply: WireReply, { ending, headersAfterMs, chunks }: JsonObject): WireReply {
  const own: WireReply = { ...reply, ending: ENDINGS.find((known) => known === ending) ?? 'complete' };
  if (typeof headersAfterMs === 'number') own.headersAfterMs = headersAfterMs;
  if (chunks) {
    own.chunks = objectsIn(chunks).map(({ afterMs, upTo }) => ({
      afterMs: asNumber(afterMs) ?? 0,
      upTo: asNumber(upTo) ?? 0,
    }));
  }
  return own;
}

/** The file may have been edited, so nothing in the extension is taken on trust. */
function withExtension(exchange: Exchange, reply: WireReply, extension: JsonObject): Exchange {
  const { failure, exit, arrived, unseen } = extension;
  if (extension.transport === 'stdio') exchange.transport = 'stdio';
  exchange.startedAt = asNumber(extension.startedAt) ?? exchange.startedAt;
  if (isObject(extension.reply)) exchange.reply = ownReply(reply, extension.reply);
  for (const key of ['conversation', 'instance', 'deliberate'] as const) {
    if (typeof extension[key] === 'string') exchange[key] = extension[key];
  }
  if (isObject(failure)) {
    exchange.failure = { kind: text(failure.kind) as TransportFailure['kind'], message: text(failure.message) };
  }
  if (isObject(exit)) {
    exchange.exit = {
      code: asNumber(exit.code) ?? null,
      signal: asString(exit.signal) ?? null,
      stderr: text(exit.stderr),
    };
  }
  if (arrived) exchange.arrived = listOf(arrived).map((line) => [text(listOf(line)[0]), text(listOf(line)[1])]);
  if (unseen) exchange.unseen = listOf(unseen).map(text) as Unseen[];
  return exchange;
}

/** Browsers and proxies leave out bodies that they did not keep, and streams most of all. */
function withForeignReply(exchange: Exchange, reply: WireReply, response: JsonObject): Exchange {
  const { request } = exchange;
  const unseen: Unseen[] = ['timing'];
  if (request.headers.length === 0) unseen.push('request-headers');
  if (request.method === 'POST' && request.body === '') unseen.push('request-body');
  const problem = asString(response._error) ?? asString(response._failureText);
  if (reply.status <= 0) {
    if (problem === undefined) unseen.push('reply-status', 'reply-headers', 'reply-body');
    else exchange.failure = failureFrom(problem);
    return { ...exchange, unseen };
  }
  const isEmpty = [202, 204].includes(reply.status) || headerValue(reply.headers, 'Content-Length') === '0';
  if (reply.body === '' && !isEmpty) unseen.push('reply-body');
  if (reply.headers.length === 0) unseen.push('reply-headers');
  return { ...exchange, reply: problem === undefined ? reply : { ...reply, ending: 'open' }, unseen };
}

function exchangeOf(entry: JsonObject): Exchange {
  const request = asObject(entry.request) ?? {};
  const response = asObject(entry.response) ?? {};
  const exchange: Exchange = {
    transport: 'http',
    startedAt: Date.parse(text(entry.startedDateTime)) || 0,
    durationMs: Math.max(0, asNumber(entry.time) ?? 0),
    request: {
      method: text(request.method).toUpperCase(),
      url: text(request.url),
      headers: linesOf(request.headers),
      body: contentOf(request.postData) ?? '',
    },
  };
  const reply: WireReply = {
    status: Math.trunc(asNumber(response.status) ?? (Number.parseInt(text(response.status), 10) || 0)),
    headers: linesOf(response.headers),
    body: contentOf(response.content) ?? '',
    ending: 'complete',
  };
  const extension = asObject(entry._mcpLab);
  return extension ? withExtension(exchange, reply, extension) : withForeignReply(exchange, reply, response);
}

/** Every entry of a parsed HAR file, whoever wrote it, in the file's order. */
export function fromHar(har: unknown): Trace {
  const entries = asObject(asObject(har)?.log)?.entries;
  if (!Array.isArray(entries)) throw new UsageError('It looks like a HAR file, but it has no log.entries list.');
  return objectsIn(entries).map(exchangeOf);
}
