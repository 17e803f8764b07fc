import type { Exchange, Trace, Unseen, WireReply } from '../exchange.ts';
import { asObject, asString, isResponse, type Message } from '../jsonrpc.ts';
import { type Found, objectsWith, unquoted } from './json-in-text.ts';
import { failureIn, statusIn } from './read-error.ts';

const SERVER_METHOD =
  /^(?:sampling\/|elicitation\/|roots\/list|notifications\/(?:message|progress|(?:tools|prompts|resources|subscriptions|elicitation)\/))/;
const FROM_SERVER = /from server|server ?(?:-+>|→)|<-|←|<<|\brec(?:eive|v)/i;
/** Bracketed words that say how or when a line was logged, as opposed to which server it is about. */
const NOT_A_NAME =
  /^(?:[\d\s:.,/TZ+-]*(?:[AP]M)?|trace|debug|info|warn(?:ing)?|error|log|(?:std)?(?:in|out|err)|(?:client|server|editor|sen[dt]|rec|req|res[p\b]|[<>←→-]).*)$/i;
/** A logger that cuts the middle out of a long message can leave valid JSON that the server never sent. */
const SHORTENED = /\[\d+ (?:chars|characters|bytes) truncated\]/;
/** A server's note that it offers another version, which has the words of a failure. */
const COUNTER_OFFER = /suggest|instead|falling back to \d/i;
const LONGEST_PREFIX = 300;
const NOT_LOGGED: Unseen[] = ['request-headers', 'reply-status', 'reply-headers', 'timing'];

/** One server's part of a log. */
interface Channel {
  name: string;
  connections: number;
  isConnected: boolean;
  pending: Map<unknown, Exchange>;
  /** The ids of the server's own requests, whose answers come from the client. */
  asked: Set<unknown>;
}

function serverNameIn(prefix: string): string {
  const names = Array.from(prefix.matchAll(/\[([^[\]]*)\]/g), ([, name = '']) => name.trim());
  return names.find((name) => !NOT_A_NAME.test(name)) ?? '';
}

/** A log shows neither its transport nor any header. Its order stands in for a clock. */
function exchangeAt(position: number, channel: Channel, body: string, unseen: Unseen[]): Exchange {
  return {
    transport: 'stdio',
    startedAt: position,
    durationMs: 0,
    request: { method: 'POST', url: `stdio:${channel.name}`, headers: [], body },
    conversation: `${channel.name} ${channel.connections}`,
    unseen: [...NOT_LOGGED, ...unseen],
  };
}

class Pairing {
  readonly trace: Trace = [];
  readonly #channels = new Map<string, Channel>();
  readonly #methods = new WeakMap<Exchange, unknown>();
  #position = 0;
  #latest: Channel | undefined;

  add(message: Message, prefix: string, json: string): void {
    this.#position++;
    const name = serverNameIn(prefix);
    // A bridge writes its own copy of a request into the host's log, under no name and with its own name added.
    const hostsOwn = name === '' && this.#latest?.name ? this.#latest.pending.get(message.id) : undefined;
    if (hostsOwn && this.#methods.get(hostsOwn) === message.method) return;
    const channel = this.#channels.get(name) ?? {
      name,
      connections: 0,
      isConnected: false,
      pending: new Map(),
      asked: new Set(),
    };
    this.#channels.set(name, channel);
    const method = asString(message.method);
    if (method === undefined) {
      if (isResponse(message)) this.#answer(message, channel, prefix, json);
    } else if (SERVER_METHOD.test(method) || (method === 'ping' && FROM_SERVER.test(prefix))) {
      if ('id' in message) channel.asked.add(message.id);
    } else {
      this.#send(message, channel, json);
    }
  }

  /** A client's own words for a failure, which do not say which request it was. */
  fail(line: string): void {
    if (this.#latest === undefined) return;
    const exchange = exchangeAt(++this.#position, this.#latest, '', ['request-body', 'reply-body']);
    const reply: WireReply = { status: statusIn(line), headers: [], body: line, ending: 'complete' };
    this.trace.push({ ...exchange, transport: 'http', reply });
  }

  #send({ method, id }: Message, channel: Channel, json: string): void {
    // Some hosts log each message twice.
    if (channel.pending.get(id)?.request.body === json) return;
    const isOpening = method === 'initialize' || method === 'server/discover';
    if (isOpening && channel.isConnected)
      Object.assign(channel, { connections: channel.connections + 1, isConnected: false });
    const exchange = exchangeAt(this.#position, channel, json, ['reply-body']);
    this.trace.push(exchange);
    this.#methods.set(exchange, method);
    this.#latest = channel;
    if (id !== undefined) channel.pending.set(id, exchange);
  }

  #answer(message: Message, named: Channel, prefix: string, json: string): void {
    const { id, result } = message;
    const isToServer = !(named.pending.has(id) && FROM_SERVER.test(prefix)) && named.asked.delete(id);
    if (isToServer) return;
    const channel = named.pending.size > 0 ? named : (this.#latest ?? named);
    // A server that rejects a request unread answers with no id, or one of its own making.
    const key =
      !channel.pending.has(id) && result === undefined && channel.pending.size === 1 && typeof id !== 'number'
        ? [...channel.pending.keys()][0]
        : id;
    let exchange = channel.pending.get(key);
    channel.pending.delete(key);
    if (exchange === undefined) {
      if (this.trace.at(-1)?.reply?.body === json) return;
      exchange = exchangeAt(this.#position, channel, '', ['request-body']);
      this.trace.push(exchange);
    }
    exchange.reply = { status: 0, headers: [], body: json, ending: 'complete' };
    exchange.durationMs = this.#position - exchange.startedAt;
    exchange.unseen = (exchange.unseen ?? []).filter((part) => part !== 'reply-body');
    const { protocolVersion, resultType } = asObject(result) ?? {};
    if (protocolVersion !== undefined || resultType !== undefined) channel.isConnected = true;
  }
}

function prefixOf(text: string, { start }: Found, previous: Found | undefined): string {
  const before = text.slice(Math.max(previous?.end ?? 0, start - LONGEST_PREFIX), start).trimEnd();
  return before.slice(before.lastIndexOf('\n') + 1);
}

/** JSON-RPC messages, one a line or indented, bare or after a logger's prefix. */
export function readLog(log: string): Trace {
  const text = unquoted(log);
  const pairing = new Pairing();
  const messages = objectsWith(['jsonrpc'], text);
  for (const [at, found] of messages.entries()) {
    const json = text.slice(found.start, found.end).replace(/\n\s*/g, '');
    if (!SHORTENED.test(json)) pairing.add(found.value, prefixOf(text, found, messages[at - 1]), json);
    // The line on which the next message starts is that message's prefix.
    const next = messages[at + 1];
    const between = text.slice(found.end, next?.start);
    const failure = failureIn(next ? between.slice(0, between.lastIndexOf('\n') + 1) : between);
    if (failure !== undefined && !COUNTER_OFFER.test(failure)) pairing.fail(failure);
  }
  return pairing.trace;
}
