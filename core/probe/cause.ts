import { reachedFailing } from '../census/failures.ts';
import type { Decoded, DecodedTrace } from '../decoder.ts';
import type { TransportFailure } from '../exchange.ts';
import { headerValue, mediaType } from '../headers.ts';
import { describeReply, quoted } from '../replies.ts';
import { resumePoint } from '../resumption.ts';
import { RESULT_SHAPES } from '../shapes.ts';
import { groupBy } from '../views.ts';
import { type Profile, sseHandshakes } from './profile.ts';

const ESSENTIAL = ['initialize', 'notifications/initialized', 'ping', 'server/discover', 'tools/call'];
const LONGER = 'If the server is only slow, raise --timeout.';
const CHECK_PATH = 'Check the path: it is often /mcp.';

function describeFailure({ kind, message }: TransportFailure): string {
  const said = message.replace(/\.$/, '');
  if (kind === 'refused')
    return `Nothing accepts connections there (${said}). Check the port, and that the server runs.`;
  if (kind === 'dns') return `The host name does not resolve (${said}).`;
  if (kind === 'timeout') return `The server is silent. ${said}. ${LONGER}`;
  if (kind === 'reset') return `The connection closed with no reply (${said}). If the port uses TLS, try https://.`;
  if (kind !== 'tls') return /^Parse Error/.test(said) ? `The reply is not HTTP (${said}).` : `${said}.`;
  if (/wrong version number|packet length too long/i.test(said))
    return 'TLS failed: the port speaks plain HTTP. Try http://.';
  const isUntrusted = /self.signed|unable to (verify|get)/i.test(said);
  return `TLS failed: ${said}.${isUntrusted ? ' To trust a private authority, set NODE_EXTRA_CA_CERTS to its certificate.' : ''}`;
}

function describeDenial({ status, exchange }: Decoded): string {
  const challenge = headerValue(exchange.reply?.headers, 'WWW-Authenticate');
  const reason =
    challenge === undefined ? quoted(exchange.reply?.body ?? '') : `WWW-Authenticate: ${quoted(challenge)}`;
  const hadToken = headerValue(exchange.request.headers, 'Authorization') !== undefined;
  const what = hadToken ? 'refused the credentials' : status === 401 ? 'needs credentials' : 'forbids the request';
  return `The server ${what} (HTTP ${status}, ${reason}). Pass a valid token with --bearer-env VAR, or a header with -H 'Name: value'.`;
}

/** Why an exchange says nothing of how the server speaks MCP, where something stood in the way. */
function obstacleIn(decoded: Decoded): string | undefined {
  const { exchange, status = 0, response, method } = decoded;
  const { failure, reply } = exchange;
  if (failure !== undefined) return describeFailure(failure);
  if (status === 401 || status === 403) return describeDenial(decoded);
  if (status === 429) return 'The server is rate limiting (HTTP 429). Try again later.';
  if (status >= 300 && status < 400) {
    const location = headerValue(reply?.headers, 'Location');
    return `The URL redirects to ${location}. No redirect is followed to another origin or round a loop; if you trust that address, probe it.`;
  }
  if (status >= 502 && status <= 504)
    return `A gateway has no server to answer, or is shedding load: ${describeReply(decoded)}.`;
  if (reply?.ending === 'too-large')
    return `The reply to ${method} is too large: over 16 MiB, or nested over 256 levels.`;
  if (response !== undefined || decoded.sent[0]?.id === undefined) return undefined;
  if (reply?.ending === 'timeout') return `The reply to ${method} began, but did not end in time. ${LONGER}`;
  if (resumePoint(decoded) !== undefined)
    return `The stream for ${method} was closed early, and resuming it with Last-Event-ID brought no response in time. ${LONGER}`;
  if (reply?.ending === 'cut') return `The reply to ${method} broke off before its end.`;
  return decoded.framing === 'sse' ? `The stream for ${method} ended with no response.` : undefined;
}

function whyNotMcp(trace: DecodedTrace): string {
  const lastOf = (method: string): Decoded | undefined =>
    trace.findLast((decoded) => decoded.method === method && decoded.exchange.deliberate === undefined);
  const [handshake, discover] = [lastOf('initialize'), lastOf('server/discover')];
  const obstacle = (handshake && obstacleIn(handshake)) ?? (discover && obstacleIn(discover));
  if (obstacle !== undefined || handshake === undefined) return obstacle ?? 'Nothing was answered.';
  const got = `initialize got ${describeReply(handshake)}`;
  if ((handshake.status ?? 0) >= 500) return `The server fails on both lanes: ${got}.`;
  if (handshake.response !== undefined) return `It speaks JSON-RPC, but serves neither lane of MCP: ${got}.`;
  if (handshake.exchange.transport === 'stdio') return `It does not speak MCP: ${got}.`;
  const isPage = mediaType(handshake.exchange.reply?.headers) === 'text/html' && handshake.status === 200;
  return `This is ${isPage ? 'a web page, ' : ''}not an MCP endpoint: ${got}. ${CHECK_PATH}`;
}

/** The requests without which a verdict would be hollow. A prompt or a resource may fail for reasons of its own. */
function isEssential({ method = '', exchange }: Decoded): boolean {
  const isCore = ESSENTIAL.includes(method) || RESULT_SHAPES.get(method)?.list;
  return Boolean(isCore) && exchange.deliberate === undefined;
}

/** Why a probe's trace supports no verdict, or only part of one. */
export function whyNoVerdict(trace: DecodedTrace, { era, transport }: Profile, stopped?: string): string | undefined {
  if (stopped !== undefined) return stopped;
  if (era === 'unknown') return whyNotMcp(trace);
  if (transport === 'http+sse') {
    return sseHandshakes(trace).length > 0
      ? undefined
      : 'It serves HTTP+SSE, but no handshake worked through the address that its stream gave.';
  }
  const essential = trace.filter((one) => isEssential(one) && !reachedFailing(trace).has(one));
  const tries = groupBy(essential, ({ asked, method, version, params }) =>
    JSON.stringify([asked, method, method === 'initialize' && version, params?.cursor]),
  );
  for (const same of tries.values()) {
    const last = same.at(-1) as Decoded;
    // On stdio, silence after server/discover is how many legacy servers answer it.
    if (last.exchange.transport === 'stdio' && last.method === 'server/discover') continue;
    if (same.every(obstacleIn)) return `The ${last.asked} ${last.method} could not be judged. ${obstacleIn(last)}`;
  }
  return undefined;
}
