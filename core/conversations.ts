import type { Decoded, DecodedTrace } from './decoder.ts';
import { clip } from './evidence.ts';
import { headerValue } from './headers.ts';
import { asObject, asString, isResponse, type JsonObject } from './jsonrpc.ts';
import { ERROR, META } from './protocol.ts';
import { shows, view } from './views.ts';

/** An `initialize` that was not refused. */
export interface Handshake {
  decoded: Decoded;
  proposed: string | undefined;
  /** Undefined where the capture does not show the answer. */
  selected: string | undefined;
  result: JsonObject | undefined;
}

export interface Turn {
  decoded: Decoded;
  /**
   * The handshakes that may govern this request, one of each kind. There is more than one where a capture holds several
   * clients that nothing on the wire tells apart. A rule blames a request only if it is wrong under all of them.
   */
  under: readonly Handshake[];
}

/** One client's exchanges with one server, from connecting onwards. */
export interface Conversation {
  turns: Turn[];
  /** The latest handshake. */
  handshake: Handshake | undefined;
  /** The name and version that the client gave. */
  client: string | undefined;
  /** Shared by the conversations that may be of one client with one endpoint. */
  party: string;
  /** False where a request may belong to another conversation, or one of its own may have been put there. */
  isExact: boolean;
  /** The stream on which an HTTP+SSE server answers. */
  stream: Decoded | undefined;
}

interface Party {
  /** Where requests with no session go, by lane. The modern ones name their client. */
  legacy: Conversation | undefined;
  modern: Map<string | undefined, Conversation>;
  handshakes: readonly Handshake[];
  /** A client with no session was already at work when the capture began, under a handshake that it does not hold. */
  hasUnseenHandshake?: boolean;
}

const LONGEST_IDENTITY = 120;
const MOST_KINDS_OF_HANDSHAKE = 16;

export function identityOf(info: unknown): string | undefined {
  const { name, version } = asObject(info) ?? {};
  if (typeof name !== 'string') return undefined;
  // It stands in headings, where a line break would let a peer write a line of its own.
  return clip(`${name} ${asString(version) ?? ''}`, LONGEST_IDENTITY)
    .replace(/\s+/g, ' ')
    .trim();
}

const clientOf = ({ params, meta }: Decoded): string | undefined =>
  identityOf(meta?.[META.clientInfo] ?? params?.clientInfo);

export const endpointOf = ({ exchange }: Decoded): string => exchange.request.url.replace(/\/?(?:\?.*)?$/s, '');

export function isRefused({ error, status }: Decoded): boolean {
  return error !== undefined || (status ?? 0) >= 400;
}

/** A request in the modern lane's terms, or an attempt at one. */
const isModernAttempt = ({ asked, method }: Decoded): boolean =>
  method !== 'initialize' && (asked === 'modern' || method === 'server/discover');

/** A client's own words in a log. With no status or JSON-RPC in them, they do not show that it sent anything. */
const isComplaint = (decoded: Decoded): boolean =>
  decoded.status === undefined && decoded.framing === 'other' && !shows(decoded, 'request-body');

/** What a stdio server wrote unasked. */
const isOutput = (decoded: Decoded): boolean =>
  decoded.exchange.transport === 'stdio' && decoded.exchange.request.body === '' && shows(decoded, 'request-body');

function handshakeOf(decoded: Decoded, stream: Decoded | undefined): Handshake | undefined {
  const isRedirect = Math.trunc((decoded.status ?? 0) / 100) === 3;
  if (decoded.method !== 'initialize' || isRefused(decoded) || isRedirect || decoded.exchange.failure) return undefined;
  const onStream = stream?.received.find((message) => isResponse(message) && message.id === decoded.sent[0]?.id);
  const result = decoded.result ?? asObject(onStream?.result);
  const proposed = asString(decoded.params?.protocolVersion);
  return { decoded, proposed, selected: asString(result?.protocolVersion), result };
}

function withHandshake(known: readonly Handshake[], added: Handshake): readonly Handshake[] {
  const kindOf = ({ selected, decoded }: Handshake): string => `${selected} ${decoded.sessionIssued === undefined}`;
  return [added, ...known.filter((other) => kindOf(other) !== kindOf(added))].slice(0, MOST_KINDS_OF_HANDSHAKE);
}

function target(url: string): string {
  return url.replace(/^\w+:\/\/[^/]*/, '');
}

class Grouping {
  readonly all: Conversation[] = [];
  /** By label, session id, or the address to which an HTTP+SSE client posts. */
  readonly #named = new Map<string, Conversation>();
  readonly #parties = new Map<string, Party>();

  add(decoded: Decoded): void {
    const { exchange, sessionIssued, sseEndpoint } = decoded;
    const key = `${endpointOf(decoded)} ${headerValue(exchange.request.headers, 'User-Agent')}`;
    const party: Party = this.#parties.get(key) ?? { legacy: undefined, modern: new Map(), handshakes: [] };
    this.#parties.set(key, party);
    const named = this.#byName(decoded, key);
    const conversation = named ?? this.#byOrder(decoded, party) ?? this.#start(key);
    const isLater =
      decoded.method !== 'initialize' &&
      !isComplaint(decoded) &&
      !isOutput(decoded) &&
      !(decoded.meta?.[META.version] && !decoded.sessionSent);
    const own = conversation.handshake ? [conversation.handshake] : [];
    const under = named ? own : conversation === party.legacy && !party.hasUnseenHandshake ? party.handshakes : [];
    conversation.turns.push({ decoded, under: isLater && decoded.method !== 'server/discover' ? under : [] });
    conversation.client ??= clientOf(decoded);
    conversation.isExact &&= shows(decoded, 'conversation');

    if (sseEndpoint !== undefined) {
      conversation.stream = decoded;
      this.#named.set(`post ${target(sseEndpoint)}`, conversation);
    }
    const handshake = handshakeOf(decoded, conversation.stream);
    if (handshake) conversation.handshake = handshake;
    if (handshake && sessionIssued !== undefined) this.#named.set(`session ${sessionIssued}`, conversation);
    if (!named) this.#remember(decoded, conversation, party, handshake);
  }

  #start(party: string): Conversation {
    const conversation = {
      turns: [],
      handshake: undefined,
      client: undefined,
      party,
      isExact: true,
      stream: undefined,
    };
    this.all.push(conversation);
    return conversation;
  }

  #byName({ exchange, sessionSent, method }: Decoded, party: string): Conversation | undefined {
    const label = exchange.conversation === undefined ? undefined : `label ${exchange.conversation}`;
    const name = label ?? (sessionSent === undefined || method === 'initialize' ? undefined : `session ${sessionSent}`);
    if (name === undefined) return this.#named.get(`post ${target(exchange.request.url)}`);
    if (!this.#named.has(name)) this.#named.set(name, this.#start(party));
    return this.#named.get(name);
  }

  #byOrder(decoded: Decoded, party: Party): Conversation | undefined {
    // A modern request need not name its client, though the initialize that follows it does.
    const modern =
      party.modern.get(clientOf(decoded)) ??
      (decoded.method === 'initialize' ? party.modern.get(undefined) : undefined);
    const last = modern?.turns.at(-1)?.decoded;
    if (decoded.method === 'initialize') {
      // After a modern request that came to nothing it is the fallback, and after a redirect the same request again.
      if (last && (last.result === undefined || last.answered === 'legacy')) return modern;
      return party.legacy?.handshake === undefined && party.legacy?.turns[0]?.decoded.method === 'initialize'
        ? party.legacy
        : undefined;
    }
    if (!isModernAttempt(decoded)) return decoded.sseEndpoint === undefined ? party.legacy : undefined;
    if (decoded.method === 'server/discover')
      return last?.error?.code === ERROR.unsupportedVersion ? modern : undefined;
    return decoded.meta?.[META.version] === undefined ? (party.legacy ?? modern) : modern;
  }

  #remember(decoded: Decoded, conversation: Conversation, party: Party, handshake: Handshake | undefined): void {
    const client = clientOf(decoded);
    if (isModernAttempt(decoded) && conversation !== party.legacy) party.modern.set(client, conversation);
    else if (decoded.sseEndpoint === undefined) {
      for (const name of [client, undefined]) if (party.modern.get(name) === conversation) party.modern.delete(name);
      const earlier = party.legacy;
      party.hasUnseenHandshake ||= !handshake && party.handshakes.length === 0 && decoded.result !== undefined;
      const isOneOfSeveral =
        earlier !== conversation &&
        (party.hasUnseenHandshake || party.handshakes.some((one) => !one.decoded.sessionIssued));
      if (earlier && isOneOfSeveral) earlier.isExact = conversation.isExact = false;
      party.legacy = conversation;
    }
    if (handshake) party.handshakes = withHandshake(party.handshakes, handshake);
  }
}

/** A browser's preflight is the browser's doing, and no part of the client's conversation. */
const isSpoken = (decoded: Decoded): boolean => decoded.exchange.request.method !== 'OPTIONS';

/** Groups by the recorder's label where there is one, else by session id, else by endpoint, user agent and order. */
export const conversations = view((trace: DecodedTrace): readonly Conversation[] => {
  const grouping = new Grouping();
  for (const decoded of trace) if (isSpoken(decoded)) grouping.add(decoded);
  return grouping.all;
});

/** Whether the capture shows a request's HTTP headers. */
export function showsHeaders(decoded: Decoded): boolean {
  return decoded.exchange.transport === 'http' && shows(decoded, 'request-headers');
}
