import type { IncomingMessage } from 'node:http';
import type { Exchange, HeaderLine, Trace } from '../core/exchange.ts';
import { headerValue, mediaType, withHeader } from '../core/headers.ts';
import { labReport } from '../core/lab-report.ts';
import type { Target } from '../core/target.ts';
import { epochOf, failureOf, recordReply } from '../system/recording.ts';
import { answer, type Call, relay, serveCalls } from './forward.ts';
import { addedHeaders, addressedTo, isLocalHost, localEndpoint, withLocalRedirect } from './gateway.ts';
import { openUpstream } from './upstream.ts';

/** Each callback gets the same object, which fills up as the exchange goes on. It is not redacted. */
export interface TapOptions {
  port?: number | undefined;
  /** The endpoint's path on the tap. By default it is the target's. */
  path?: string;
  conversation?: string | undefined;
  /** False leaves `trace` empty, so that memory stays flat. */
  keep?: boolean;
  onStart?(exchange: Exchange): void;
  /** For event streams only: once with no text when the headers are in, then with each new piece. */
  onProgress?(exchange: Exchange, text: string): void;
  /** Once for each exchange, at the latest during `close`. */
  onEnd?(exchange: Exchange): void;
}

export interface Tap {
  /** What the client is given. */
  url: string;
  /** Under the target's address, but without the headers and the query that the tap adds. */
  trace: Trace;
  close(): Promise<void>;
}

function exchangeOf(call: Call, url: string, headers: HeaderLine[], since: number): Exchange {
  const isReadable = call.isWhole && headerValue(headers, 'Content-Encoding') === undefined;
  const request = { method: call.method, url, headers, body: isReadable ? call.body.toString() : '' };
  const exchange: Exchange = { transport: 'http', startedAt: epochOf(since), durationMs: 0, request };
  if (!isReadable) exchange.unseen = ['request-body'];
  return exchange;
}

/** Listens on a loopback port of its own, forwards to the target, and records. */
export async function startTap(target: Pick<Target, 'url' | 'headers'>, options: TapOptions = {}): Promise<Tap> {
  const to = new URL(target.url);
  const { conversation, keep = true, path: endpoint = to.pathname } = options;
  const added = addedHeaders(target);
  const addedNames = new Set(added.map(([name]) => name.toLowerCase()));
  const upstream = await openUpstream(to);
  const trace: Trace = [];
  const underWay = new Set<Promise<void>>();
  let isClosing = false;

  function upstreamPath(path: string): string {
    const [pathname, query] = path.split(/\?(.*)/s);
    if (pathname !== endpoint) return path;
    if (query === undefined || `?${query}` === to.search) return to.pathname + to.search;
    return `${to.pathname}${to.search ? `${to.search}&` : '?'}${query}`;
  }

  async function passBack(incoming: IncomingMessage, call: Call, exchange: Exchange, since: number): Promise<void> {
    const ownOrigin = `http://${headerValue(call.headers, 'Host')}`;
    const onText = (text: string): void => {
      exchange.durationMs = performance.now() - since;
      if (isStream) options.onProgress?.(exchange, text);
    };
    const { reply, done, stop } = recordReply(incoming, { since, onText });
    const isStream = mediaType(reply.headers) === 'text/event-stream';
    Object.assign(exchange, { reply }, labReport(reply.headers));
    call.outgoing.on('close', () => {
      if (incoming.complete) incoming.resume();
      else if (!incoming.errored) stop(isClosing ? 'open' : 'abandoned');
    });
    const headers = withLocalRedirect(to, ownOrigin, reply.headers);
    if (isStream && call.method === 'GET' && headerValue(headers, 'Content-Encoding') === undefined) {
      relay(incoming, withHeader(headers, 'Content-Length', undefined), call, localEndpoint(to, ownOrigin));
    } else {
      relay(incoming, headers, call);
    }
    onText('');
    await done;
  }

  async function record(call: Call, host: string): Promise<void> {
    const since = performance.now();
    const headers = addressedTo(to, `http://${host}`, call.headers);
    const exchange = exchangeOf(call, to.origin + call.path, headers, since);
    if (conversation !== undefined) exchange.conversation = conversation;
    if (keep) trace.push(exchange);
    options.onStart?.(exchange);
    const sent = [...headers.filter(([name]) => !addedNames.has(name.toLowerCase())), ...added];
    try {
      await passBack(await upstream.send(call, upstreamPath(call.path), sent), call, exchange, since);
    } catch (error) {
      const message = isClosing ? 'Recording stopped before a reply came.' : 'The client hung up before a reply came.';
      exchange.failure = call.outgoing.destroyed || isClosing ? { kind: 'abandoned', message } : failureOf(error);
      // A status of the tap's making could steer the client's fallback, so the client loses its connection as well.
      call.outgoing.destroy();
    }
    exchange.durationMs = performance.now() - since;
    options.onEnd?.(exchange);
  }

  const listener = await serveCalls(async (call) => {
    const host = headerValue(call.headers, 'Host') ?? '';
    if (!isLocalHost(host) || !call.path.startsWith('/')) return answer(call, 403, 'The tap serves only localhost.');
    const recorded = record(call, host);
    underWay.add(recorded);
    await recorded.finally(() => underWay.delete(recorded));
  }, options.port);

  async function close(): Promise<void> {
    isClosing = true;
    await listener.close();
    await Promise.allSettled(underWay);
    upstream.close();
  }
  return { url: listener.origin + endpoint, trace, close };
}
