import type { Decoded } from '../decoder.ts';
import { ERROR, HEADER } from '../protocol.ts';

interface Meaning {
  code?: number;
  statuses?: number[];
  words?: RegExp;
  means: string;
}

const NO_REPLY =
  'The request got no reply, which says nothing about versions. Check the address, and that the server is up.';
const ASK_IT = 'For a stdio server, mcp-lab probe shows what it writes.';

/** What a refusal can mean when the capture does not show enough for a rule. The first match wins. */
const MEANINGS: readonly Meaning[] = [
  { statuses: [401], means: 'The server wants credentials. That says nothing about its versions.' },
  {
    statuses: [403],
    means: 'The server, or something in front of it, refuses the credentials, the Origin or the Host.',
  },
  { statuses: [429], means: 'The server is limiting the rate of requests. That says nothing about its versions.' },
  {
    statuses: [406],
    words: /Not Acceptable/,
    means: 'The request has to accept both application/json and text/event-stream.',
  },
  { statuses: [415], means: 'The request needs Content-Type: application/json.' },
  {
    statuses: [502, 503, 504],
    means: 'A proxy or balancer got no answer from the server. That says nothing about its versions.',
  },
  {
    words: /(?<![\d-])(\d{4}-\d\d-\d\d), ?\1/,
    means: `The version appears twice, so ${HEADER.version} was probably sent twice and joined. Look for it among the client's configured headers.`,
  },
  {
    code: ERROR.headerMismatch,
    means:
      'A modern server found a header missing or unlike the body. Either the client left it out, or something on the way dropped it.',
  },
  {
    code: ERROR.missingCapability,
    means: 'A modern server needs a capability that the request did not declare in _meta.',
  },
  {
    code: ERROR.unsupportedVersion,
    means:
      'A modern server does not speak the version that was asked for. A client that opens with initialize needs a server with a legacy lane.',
  },
  {
    words: /server's protocol version is not supported|unsupported protocol version from the server/i,
    means:
      "The client does not support the server's counter-offer. Update the client, or have the server support the version that it proposed.",
  },
  {
    words: /version\W{1,4}2025-03-26/i,
    means: `A server assumes 2025-03-26 when ${HEADER.version} is missing, so the header may not have been sent, or not have arrived.`,
  },
  {
    words: /missing.{0,20}protocol.version|protocol.version.{0,20}(?:missing|required)/i,
    means: `The server wants ${HEADER.version}. Either the client left it out, or something on the way dropped it.`,
  },
  {
    words: /(?:unsupported|invalid) (?:mcp.)?protocol.?version/i,
    means:
      'A legacy server does not know that version. The client may have sent its own proposal instead of the selected one, asked for the modern lane, or reached an instance with other versions.',
  },
  {
    words: /resultType/,
    means: 'A result lacks resultType, so a modern request was served by a legacy or half-migrated server.',
  },
  { words: /_meta/, means: 'A modern request lacks its _meta fields, or misspells them.' },
  {
    words: /session (?:not found|terminated)|(?:unknown|invalid|expired) session/i,
    means:
      'The instance that answered does not know the session. Either the session ended, or the balancer sent the request to another instance.',
  },
  {
    words: /session|not initiali[sz]ed|before initiali[sz]ation/i,
    means: `A legacy server wants a session. The request came before initialize, asked for the modern lane, lost its ${HEADER.session} on the way, or reached another instance.`,
  },
  {
    words: /Connection closed|Request timed out/,
    means:
      'An SDK says this when no answer comes: the server exited, hung or dropped the connection. Its own log should say why.',
  },
  {
    words: /transport closed unexpectedly|Process exited|Server exited|ENOENT|Waiting for server to respond/,
    means: `The server did not start, exited or hung, which says nothing about versions. ${ASK_IT}`,
  },
  {
    words: /is not valid JSON|Failed to parse message/,
    means: `The server wrote something other than a message, most often a log line on standard output. ${ASK_IT}`,
  },
  { words: /ECONNREFUSED|ENOTFOUND|fetch failed/, means: NO_REPLY },
  {
    words: /Failed to open SSE stream/,
    means: 'The server refused the GET that opens its optional stream. One that offers no stream has to answer 405.',
  },
  {
    words: /Invalid request parameters/,
    means:
      'A Python SDK server says this of a malformed request, and also of any request that precedes the handshake, as after a restart.',
  },
  {
    code: ERROR.methodNotFound,
    means:
      'The lane that answered lacks the method. For server/discover that is the legacy lane, which a dual-era server also uses when a request has no modern _meta and headers.',
  },
  {
    statuses: [405],
    means:
      'The server does not take that HTTP method. For a POST, the URL may speak only HTTP+SSE. From an HTTP+SSE fallback, it hides the real error: the answer to the POST before it.',
  },
  {
    statuses: [404],
    means:
      'The URL may not be the MCP endpoint, or may speak only HTTP+SSE. After a handshake, a 404 means that the instance does not know the session.',
  },
  {
    statuses: [400],
    means: 'The usual causes of a 400 are a version that the server does not know, and a missing session.',
  },
];

const PAGE = /^\s*<(?:!doctype )?html/i;

export function meaningOf({ error, status, exchange }: Decoded): string | undefined {
  if (exchange.failure) return NO_REPLY;
  if (exchange.reply === undefined) return 'The client gave up waiting. The server may have hung, or lost the request.';
  const text = exchange.reply?.body.slice(0, 2000) ?? '';
  const isPage = PAGE.test(text);
  if (isPage && (status ?? 0) < 300)
    return 'A web page answered, such as a sign-in page. Check the URL and the credentials.';
  const body = isPage ? '' : text;
  return MEANINGS.find(
    (one) =>
      (one.code !== undefined && one.code === error?.code) ||
      one.statuses?.includes(status ?? 0) ||
      one.words?.test(body),
  )?.means;
}
