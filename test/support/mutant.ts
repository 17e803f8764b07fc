// A server that is faulty on purpose: a real one, behind a few lines that alter what goes in or comes out.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, request, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { parseJson } from '../../core/jsonrpc.ts';
import { listen } from '../../system/ports.ts';

type Headers = Record<string, string | undefined>;
// biome-ignore lint/suspicious/noExplicitAny: a mutation reaches into messages as freely as a faulty server would
type Json = any;

export interface Asked {
  verb: string;
  path: string;
  /** Names are in lower case. */
  headers: Headers;
  raw: IncomingMessage;
  body: string;
  message: Json;
  method: string | undefined;
  isModern: boolean;
  /** Set it to send this request to another server. */
  upstream: string;
}

export interface Answer {
  status: number;
  headers?: Headers;
  /** Sent as JSON, unless there is a `body`. */
  message?: Json;
  body?: string | Buffer;
}

export interface Mutation {
  connection?(socket: Socket): unknown;
  /** May edit the request, or give an answer in the server's place. `'handled'` means that it wrote one itself. */
  request?(asked: Asked, response: ServerResponse): unknown;
  /** May edit the answer, or give another. Streams that stay open pass through untouched. */
  answer?(answer: Required<Pick<Answer, 'status' | 'headers'>> & Answer, asked: Asked): unknown;
}

export const rpcError = (asked: Asked, status: number, code: number, message = 'No', data?: unknown): Answer => ({
  status,
  message: { jsonrpc: '2.0', id: asked.message?.id ?? null, error: { code, message, data } },
});

export const rpcResult = (asked: Asked, result: unknown): Answer => ({
  status: 200,
  message: { jsonrpc: '2.0', id: asked.message?.id, result },
});

/** Serves a handler on loopback until the current test ends, and gives its `/mcp` URL. */
export async function serve(
  handler: RequestListener,
  onConnection: (socket: Socket) => unknown = () => {},
): Promise<string> {
  const server = createServer(handler).on('connection', onConnection);
  const port = await listen(server);
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${port}/mcp`;
}

const isAnswer = (value: unknown): value is Answer => typeof (value as Answer)?.status === 'number';
/** A stranger's server does not say which instance it is, and the framing is this layer's own. */
const kept = (headers: object) =>
  Object.fromEntries(
    Object.entries(headers).filter(
      ([name, value]) =>
        value !== undefined && !/^(x-lab-|content-length|transfer-encoding|connection|keep-alive)/.test(name),
    ),
  );

function write(response: ServerResponse, { status, headers = {}, message, body }: Answer) {
  const json = body === undefined && message !== undefined ? JSON.stringify(message) : undefined;
  const isStream = headers['content-type']?.startsWith('text/event-stream');
  response.writeHead(status, kept({ ...(json && { 'content-type': 'application/json' }), ...headers }));
  response.end(body ?? (json && isStream ? `event: message\ndata: ${json}\n\n` : json));
}

async function relay(incoming: IncomingMessage, response: ServerResponse, upstream: string, mutation: Mutation) {
  const body = await text(incoming);
  const message: Json = parseJson(body);
  const headers = { ...incoming.headers } as Headers;
  const isModern = (headers['mcp-protocol-version'] ?? '') >= '2026-07-28';
  const { method: verb = '', url: path = '' } = incoming;
  const asked: Asked = {
    verb,
    path,
    headers,
    raw: incoming,
    body,
    message,
    method: message?.method,
    isModern,
    upstream,
  };
  const early = await mutation.request?.(asked, response);
  if (early === 'handled') return;
  if (isAnswer(early)) return write(response, early);

  const outgoing = request(new URL(asked.path, asked.upstream), { method: asked.verb, headers: kept(asked.headers) });
  response.on('close', () => response.writableFinished || outgoing.destroy());
  outgoing.on('error', () => response.destroy());
  const [reply] = await once(outgoing.end(asked.message ? JSON.stringify(asked.message) : asked.body), 'response');
  const isStream = reply.headers['content-type']?.startsWith('text/event-stream');
  if (isStream && (verb === 'GET' || asked.method === 'subscriptions/listen')) {
    response.writeHead(reply.statusCode, kept(reply.headers)).flushHeaders();
    return void reply.on('error', () => response.destroy()).pipe(response);
  }
  const whole = await text(reply);
  const answered = parseJson(isStream ? (whole.match(/(?<=^data: ).+/gm)?.at(-1) ?? '') : whole);
  const answer = {
    status: reply.statusCode,
    headers: reply.headers,
    ...(answered ? { message: answered } : { body: whole }),
  };
  const replaced = await mutation.answer?.(answer, asked);
  write(response, isAnswer(replaced) ? replaced : answer);
}

/** Serves a mutation of the server at `upstream` until the current test ends, and gives its URL. */
export function mutant(upstream: string, mutation: Mutation = {}): Promise<string> {
  return serve(
    (incoming, response) => void relay(incoming, response, upstream, mutation).catch(() => response.destroy()),
    mutation.connection,
  );
}
