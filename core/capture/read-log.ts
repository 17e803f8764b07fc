import type { Exchange, Trace, Unseen, WireReply } from '../exchange.ts';
import { asObject, asString, isResponse, type Message } from '../jsonrpc.ts';
import * as host from './host-words.ts';
import { type Found, objectsWith, unquoted } from './json-in-text.ts';
import { withPrintedAsJson } from './printed.ts';
import { statusIn } from './read-error.ts';

const SERVER_METHOD =
  /^(?:sampling\/|elicitation\/|roots\/list|notifications\/(?:message|progress|(?:tools|prompts|resources|subscriptions|elicitation)\/))/;
const FROM_SERVER = /from server|server ?(?:-+>|→)|<-|←|<<|\brec(?:eive|v)/i;
/** A logger that cuts the middle out of a long message can leave valid JSON that the server never sent. */
const SHORTENED = /\[\d+ (?:chars|characters|bytes) truncated\]/;
const LONGEST_PREFIX = 300;
const NOT_LOGGED: Unseen[] = ['request-headers', 'reply-status', 'reply-headers', 'timing'];

/** One server's part of a log. */
interface Channel {
  name: string;
  connections: number;
  isConnected: boolean;
  /** Who ended the connection, if the log has said so since the last request. */
  closedBy?: 'client' | 'server' | undefined;
  /** The initialize request, while the client has sent nothing after it. */
  opening?: string | undefined;
  /** That request again: another copy of the server's, unless its answer differs. */
  reopening?: string | undefined;
  pending: Map<unknown, Exchange>;
  /** The latest answer under each id. Some hosts log each message twice, and some run each server twice. */
  answers: Map<unknown, string>;
  /** The ids of the server's own requests, whose answers come from the client. */
  asked: Set<unknown>;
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
    const name = host.serverNameIn(prefix);
    // A bridge writes its own copy of a request into the host's log, under no name and with its own name added.
    const hostsOwn = name === '' && this.#latest?.name ? this.#latest.pending.get(message.id) : undefined;
    if (hostsOwn && this.#methods.get(hostsOwn) === message.method) return;
    const channel = this.#channels.get(name) ?? {
      name,
      connections: 0,
      isConnected: false,
      pending: new Map(),
      answers: new Map(),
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

  /** A line that is no message. */
  note(line: string, isStdio: boolean): void {
    const name = host.serverNameIn(host.leadOf(line));
    // In a log of several servers, a line about one that has sent nothing is not about the others.
    const channel = this.#channels.get(name) ?? (name && this.#latest?.name ? undefined : this.#latest);
    if (channel === undefined) return;
    if (host.CLOSED_BY_CLIENT.test(line)) channel.closedBy ??= 'client';
    else if (host.CLOSED_BY_SERVER.test(line)) channel.closedBy ??= 'server';
    const noise = isStdio ? host.UNPARSED.exec(line)?.slice(1).join('') : undefined;
    const isCutShort = channel.closedBy === 'server' || (channel.isConnected && channel.opening !== undefined);
    if (noise) this.#report(channel, noise, 'stdio', []);
    else if (
      host.CLOSED_UNEXPECTEDLY.test(line) ? isCutShort : host.FAILURE.test(line) && !host.COUNTER_OFFER.test(line)
    ) {
      // A client's own words for a failure do not say which request it was.
      this.#report(channel, host.wordsOf(line), 'http', ['request-body', 'reply-body']);
    }
  }

  #report(channel: Channel, body: string, transport: Exchange['transport'], unseen: Unseen[]): void {
    const status = transport === 'http' ? statusIn(body) : 0;
    const reply: WireReply = { status, headers: [], body, ending: 'complete' };
    this.trace.push({ ...exchangeAt(++this.#position, channel, '', unseen), transport, reply });
  }

  #send({ method, id }: Message, channel: Channel, json: string): void {
    const { closedBy, isConnected } = channel;
    const isOpening = method === 'initialize' || method === 'server/discover';
    const reopening = isConnected && !closedBy && channel.opening === json ? json : undefined;
    Object.assign(channel, { closedBy: undefined, opening: method === 'initialize' ? json : undefined });
    channel.reopening = isOpening ? reopening : channel.reopening;
    if (reopening || channel.pending.get(id)?.request.body === json) return;
    const isNew = isOpening && isConnected;
    if (isNew) Object.assign(channel, { connections: channel.connections + 1, isConnected: false });
    if (isNew && closedBy) channel.pending.clear();
    // While the earlier connection may be open, the lines that follow may be of either.
    const exchange = exchangeAt(
      this.#position,
      channel,
      json,
      isNew && !closedBy ? ['reply-body', 'conversation'] : ['reply-body'],
    );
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
    if (channel.reopening && channel.answers.get(id) !== json && asObject(result)?.protocolVersion) {
      channel.opening = undefined;
      this.#send({ method: 'initialize', id }, channel, channel.reopening);
    }
    // A server that rejects a request unread answers with no id, or one of its own making.
    const key =
      !channel.pending.has(id) && result === undefined && channel.pending.size === 1 && typeof id !== 'number'
        ? [...channel.pending.keys()][0]
        : id;
    let exchange = channel.pending.get(key);
    channel.pending.delete(key);
    if (exchange === undefined) {
      if (channel.answers.get(id) === json) return;
      exchange = exchangeAt(this.#position, channel, '', ['request-body']);
      this.trace.push(exchange);
    }
    channel.answers.set(id, json);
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

function messagesIn(log: string): { text: string; messages: Found[] } {
  const messages = objectsWith(['jsonrpc'], log);
  // A log with its requests in JSON would only repeat them in another notation.
  const text = messages.some(({ value }) => 'method' in value && 'id' in value) ? log : withPrintedAsJson(log);
  return { text, messages: text === log ? messages : objectsWith(['jsonrpc'], text) };
}

/** JSON-RPC messages, one a line or indented, bare or after a logger's prefix. */
export function readLog(log: string): Trace {
  const { text, messages } = messagesIn(unquoted(log));
  const isStdio = host.SHOWS_STDIO.test(text);
  const pairing = new Pairing();
  for (const [at, found] of messages.entries()) {
    const json = text.slice(found.start, found.end).replace(/\n\s*/g, '');
    if (!SHORTENED.test(json)) pairing.add(found.value, prefixOf(text, found, messages[at - 1]), json);
    // The line on which the next message starts is that message's prefix.
    const next = messages[at + 1];
    const between = text.slice(found.end, next?.start);
    const prose = next ? between.slice(0, between.lastIndexOf('\n') + 1) : between;
    if (!host.ANY_HOST_WORDS.test(prose)) continue;
    for (const line of host.linesOf(prose)) if (host.ANY_HOST_WORDS.test(line)) pairing.note(line, isStdio);
  }
  return pairing.trace;
}
