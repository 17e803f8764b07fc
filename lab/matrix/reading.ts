// What the wire says of one journey. Nothing here knows what was predicted.
import type { Decoded, DecodedTrace } from '../../core/decoder.ts';
import { asObject, asString, isResponse, type Message } from '../../core/jsonrpc.ts';
import { ERROR } from '../../core/protocol.ts';
import { selectedVersion } from '../../core/views.ts';
import { labelOf, told } from '../../core/words.ts';

const TURNED_DOWN = [400, 404, 405];
const NEEDS_CREDENTIALS = [401, 403, 407];
const WRONG_HOST = [403, 421];
const STEPS = ['notifications/initialized', 'tools/list', 'tools/call'];

/** The version that the handshake chose, on either transport, or else that of a modern request that was served. */
export function versionOf(trace: DecodedTrace): string | undefined {
  const chosen = trace.flatMap(({ received }) => received.map(({ result }) => asObject(result)?.protocolVersion));
  return (
    asString(chosen.findLast((version) => version !== undefined)) ??
    trace.find(({ answered, result }) => answered === 'modern' && result !== undefined)?.version
  );
}

/** The other side closed the connection before its response. */
export function brokeOff({ response, exchange }: Decoded): boolean {
  return response === undefined && (exchange.reply?.ending === 'cut' || exchange.failure?.kind === 'reset');
}

/** The client left before the response came, which is how a subscription is meant to end. */
export function wasLeftWaiting({ response, method, sent, exchange }: Decoded): boolean {
  const hasLeft = ['abandoned', 'open'].includes(exchange.failure?.kind ?? exchange.reply?.ending ?? '');
  return hasLeft && response === undefined && sent[0]?.id !== undefined && method !== 'subscriptions/listen';
}

function wentWrong(decoded: Decoded): boolean {
  const { error, status, result } = decoded;
  if (brokeOff(decoded) || wasLeftWaiting(decoded)) return true;
  return error !== undefined || status === undefined || status >= 400 || result?.isError === true;
}

/** Where a journey went wrong. A refused GET or DELETE is allowed, and so is a discovery that a handshake follows. */
export function culpritOf(trace: DecodedTrace): Decoded | undefined {
  const posts = trace.filter(({ sent }) => sent.length > 0);
  const fellBack = posts.some(({ method }) => method === 'initialize');
  const isFallbackCue = ({ method, error }: Decoded): boolean =>
    fellBack && method === 'server/discover' && error?.code !== ERROR.headerMismatch;
  return (
    posts.find((decoded) => wentWrong(decoded) && !isFallbackCue(decoded)) ?? (posts.length ? undefined : trace[0])
  );
}

/** Whether nothing was served, or the last step never reached a server that would take it. */
export function endedInFailure(trace: DecodedTrace): boolean {
  if (!trace.some(({ received }) => received.some(({ result }) => result !== undefined))) return true;
  const last = trace.findLast(({ method = '' }) => STEPS.includes(method));
  // On the modern lane, a missing method or tool is an HTTP error too, and a client may well take that in its stride.
  const isAnswer = last?.error?.code === ERROR.methodNotFound || last?.error?.code === ERROR.invalidParams;
  return last !== undefined && !isAnswer && ((last.status ?? 0) >= 400 || brokeOff(last));
}

/** Why a failed journey never got going, if that is because the two sides share no version or transport. */
export function refusalIn(trace: DecodedTrace): string | undefined {
  const posts = trace.filter(({ sent }) => sent.length > 0);
  const [first] = trace;
  const last = posts.at(-1);
  if (last === undefined) {
    const isTurnedDown = first && first.sseEndpoint === undefined && (first.status ?? 200) < 500;
    return isTurnedDown ? `The server does not offer HTTP+SSE: ${told(first)}.` : undefined;
  }
  if (posts.some(({ asked, error }) => asked === 'modern' && error?.code === ERROR.headerMismatch)) return undefined;
  if (posts.every(({ asked }) => asked === 'modern')) {
    if (posts.every(({ answered }) => answered === 'legacy')) return `The server is legacy: ${told(last)}.`;
    const isUnsupported = posts.every(({ error }) => error?.code === ERROR.unsupportedVersion);
    return isUnsupported ? `The server does not speak the client's version: ${told(last)}.` : undefined;
  }
  if (last.method !== 'initialize') return undefined;
  const countered = selectedVersion(last);
  if (countered !== undefined) {
    if (countered === last.version) return undefined;
    return `The server answered ${last.version} with ${countered}, which the client does not speak.`;
  }
  const isTurnedDown =
    TURNED_DOWN.includes(last.status ?? 0) || (last.status === 200 && last.error && last.error.code !== ERROR.internal);
  return isTurnedDown ? `The server does not take the client's handshake: ${told(last)}.` : undefined;
}

/** A limit that one journey is enough to meet, and that leaves its cell unjudged. */
export function limitIn(trace: DecodedTrace): string | undefined {
  if (trace.some(({ status }) => status === 429)) return 'The server limited the rate (429).';
  const large = trace.find(({ exchange }) => exchange.reply?.ending === 'too-large');
  return large && `The reply to ${labelOf(large)} is over 16 MiB, which is more than the lab records.`;
}

/** Whether the response to a tool call finds fault with the tool's name or arguments. */
export function isRejection(response: Message | undefined): boolean {
  return asObject(response?.result)?.isError === true || asObject(response?.error)?.code === ERROR.invalidParams;
}

/** Over HTTP+SSE the probe calls no tool, so a journey is the first to learn that the call is wrong. */
function rejectionOnStream(trace: DecodedTrace): string | undefined {
  const call = trace.find(({ method }) => method === 'tools/call');
  const stream = trace.find(({ sseEndpoint }) => sseEndpoint !== undefined);
  const response = call && stream?.received.find((message) => isResponse(message) && message.id === call.sent[0]?.id);
  if (!isRejection(response)) return undefined;
  const said = JSON.stringify(response?.error ?? response?.result);
  return `The call to "${call?.params?.name}" was turned down, so check its name and arguments: ${said}.`;
}

/** Why a failed journey says nothing about compatibility. */
export function obstacleIn(trace: DecodedTrace): string | undefined {
  const culprit = culpritOf(trace);
  const failure = culprit?.exchange.failure;
  if (failure && ['refused', 'dns', 'tls'].includes(failure.kind)) return `It is unreachable: ${failure.message}.`;
  if (culprit === undefined) return rejectionOnStream(trace);
  const { status = 0, exchange } = culprit;
  if (WRONG_HOST.includes(status) && /\bhost\b/i.test(exchange.reply?.body ?? '')) {
    return `It refuses the Host header: ${told(culprit)}. Behind a balancer, it has to allow that name on any port.`;
  }
  if (!NEEDS_CREDENTIALS.includes(status)) return undefined;
  return `It needs credentials: ${told(culprit)}. Pass them with --bearer-env, -H or the server's "headers".`;
}
