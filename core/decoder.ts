import type { createParser } from 'eventsource-parser';
import type { Exchange } from './exchange.ts';
import { headerValue, mediaType } from './headers.ts';
import {
  asObject,
  asString,
  errorOf,
  isResponse,
  type JsonObject,
  type Message,
  messagesIn,
  type RpcError,
} from './jsonrpc.ts';
import { laneAnswered, laneAsked } from './lanes.ts';
import { HEADER, type Lane, META } from './protocol.ts';

export type Framing = 'json' | 'sse' | 'lines' | 'empty' | 'other';

/** An exchange with its messages unframed and its lanes labelled. */
export interface Decoded {
  /** The position in the trace. */
  index: number;
  exchange: Exchange;
  sent: Message[];
  received: Message[];
  framing: Framing;
  /** Where an HTTP+SSE server told the client to post. */
  sseEndpoint: string | undefined;
  /** The JSON-RPC method and parameters of the first message sent. */
  method: string | undefined;
  params: JsonObject | undefined;
  meta: JsonObject | undefined;
  /** The message that answers it, with its result or error. */
  response: Message | undefined;
  result: JsonObject | undefined;
  error: RpcError | undefined;
  /** The HTTP status, where there is one to see. */
  status: number | undefined;
  versionHeader: string | undefined;
  /** The version in `_meta`, else the one that `initialize` proposed, else the header's. */
  version: string | undefined;
  sessionSent: string | undefined;
  sessionIssued: string | undefined;
  /** Undefined where the wire does not show it. */
  asked: Lane | undefined;
  answered: Lane | undefined;
}

export type Unlabelled = Omit<Decoded, 'asked' | 'answered'>;
export type DecodedTrace = readonly Decoded[];
type Unframed = Pick<Decoded, 'received' | 'framing' | 'sseEndpoint'>;

function unframeEvents(body: string, parser: typeof createParser): Unframed {
  const unframed: Unframed = { received: [], framing: 'sse', sseEndpoint: undefined };
  const events = parser({
    onEvent: ({ event, data }) => {
      if (event === 'endpoint') unframed.sseEndpoint = data;
      else if (event === undefined || event === 'message') unframed.received.push(...messagesIn(data));
    },
  });
  // A final CR ends a line, but the parser holds it back in case an LF follows.
  events.feed(body.endsWith('\r') ? `${body}\n` : body);
  return unframed;
}

function unframe({ reply, transport }: Exchange, parser: typeof createParser): Unframed {
  const body = reply?.body ?? '';
  if (transport === 'stdio') {
    return { received: body.split('\n').flatMap(messagesIn), framing: 'lines', sseEndpoint: undefined };
  }
  if (mediaType(reply?.headers) === 'text/event-stream') return unframeEvents(body, parser);
  // Clients read a body with fetch, which drops a byte order mark.
  const received = messagesIn(body.replace(/^\uFEFF/, ''));
  const framing = received.length > 0 ? 'json' : body.trim() === '' ? 'empty' : 'other';
  return { received, framing, sseEndpoint: undefined };
}

/** The parser is a parameter because k6 cannot resolve a package by name. Node code imports decode.ts. */
export function decodeWith(parser: typeof createParser, exchange: Exchange, index: number): Decoded {
  const { request, reply } = exchange;
  const sent = messagesIn(request.body);
  const unframed = unframe(exchange, parser);
  const first = sent[0];
  const method = asString(first?.method);
  const params = asObject(first?.params);
  const meta = asObject(params?._meta);
  const responses = unframed.received.filter(isResponse);
  // A server that rejects a request before reading it answers with no id, or one of its own making.
  const response =
    responses.find(({ id }) => id === first?.id) ??
    (request.method === 'GET' && unframed.framing === 'sse' ? undefined : responses[0]);
  const versionHeader = headerValue(request.headers, HEADER.version);
  const proposed = method === 'initialize' ? asString(params?.protocolVersion) : undefined;
  const unlabelled: Unlabelled = {
    index,
    exchange,
    sent,
    ...unframed,
    method,
    params,
    meta,
    response,
    result: asObject(response?.result),
    error: errorOf(response),
    status: reply?.status || undefined,
    versionHeader,
    version: asString(meta?.[META.version]) ?? proposed ?? versionHeader,
    sessionSent: headerValue(request.headers, HEADER.session),
    sessionIssued: headerValue(reply?.headers, HEADER.session),
  };
  const asked = laneAsked(unlabelled);
  return Object.assign(unlabelled, { asked, answered: laneAnswered(unlabelled, asked) });
}
