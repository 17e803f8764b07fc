import type { Decoded } from '../../decoder.ts';
import { mediaType } from '../../headers.ts';
import { asObject, isObject, parseJson } from '../../jsonrpc.ts';
import { FIRST_MODERN, LEGACY_REVISIONS, NEWEST_LEGACY, REVISIONS, specLink } from '../../protocol.ts';
import { describeReply, isConclusive, quoted } from '../../replies.ts';
import { resumesFrom } from '../../resumption.ts';
import { judgeEach, type Rule } from '../../rule.ts';
import { isAccepted, sessions, shows, view } from '../../views.ts';
import { acceptedProposals, isModernResult, isStreamable, legacyLane, legacyWorks, proposals } from './seen.ts';

const HTTP = { level: 'violation', blame: 'server', revisions: REVISIONS.slice(1) } as const;
const SENDING = specLink(FIRST_MODERN, 'basic/transports/streamable-http#sending-messages');

const speaksMcp = view((trace) => acceptedProposals(trace).length > 0 || trace.some(isModernResult));

/** The conclusive Streamable HTTP exchanges, at an endpoint that is known to speak MCP. */
const streamable = view((trace) =>
  speaksMcp(trace)
    ? trace.filter((one) => one.status !== undefined && isConclusive(one) && isStreamable(trace, one))
    : [],
);

const isRequest = ({ method, sent }: Decoded): boolean => method !== undefined && (sent[0]?.id ?? null) !== null;

function contentTypeFault(decoded: Decoded): string | undefined {
  const type = mediaType(decoded.exchange.reply?.headers);
  // A legacy stream may end before its response, for the client to resume.
  if (type === 'text/event-stream') return undefined;
  if (decoded.received.length === 0) return `${decoded.method} got ${describeReply(decoded)}`;
  return type === 'application/json' ? undefined : `${decoded.method} was answered as ${type ?? 'no content type'}`;
}

const contentType: Rule = {
  ...HTTP,
  id: 'http/content-type',
  spec: SENDING,
  summary: 'A request is accepted, but its reply is not one that clients can read.',
  expected: 'A JSON-RPC response, as application/json or text/event-stream.',
  fix: 'Set Content-Type to match the body, and keep 202 for notifications.',
  judge: (trace) =>
    judgeEach(
      streamable(trace).filter(
        (one) => isRequest(one) && isAccepted(one) && !one.exchange.deliberate && shows(one, 'reply-headers'),
      ),
      'No request was accepted over Streamable HTTP.',
      contentTypeFault,
      'Content-Type',
    ),
};

const notification: Rule = {
  ...HTTP,
  id: 'http/notification',
  spec: SENDING,
  summary: 'A notification is not answered as the spec requires.',
  expected: 'HTTP 202 with no body.',
  fix: 'Answer a message that has no id with 202 and nothing else. Always accept notifications/initialized.',
  judge: (trace) => {
    const notifications = streamable(trace).filter(
      ({ method, sent, exchange }) => method && !exchange.deliberate && sent.every((message) => !('id' in message)),
    );
    const isInitialized = ({ method }: Decoded): boolean => method === 'notifications/initialized';
    // A server may refuse a notification, but a client cannot connect if this one is never taken.
    const blocksClients = legacyWorks(trace) && !notifications.some((one) => isInitialized(one) && isAccepted(one));
    return judgeEach(
      notifications.filter((one) => isAccepted(one) || (blocksClients && isInitialized(one) && one.status !== 404)),
      'No notification was accepted over Streamable HTTP.',
      (one) =>
        one.status === 202 && one.received.length === 0 ? undefined : `${one.method} got ${describeReply(one)}`,
    );
  },
};

/** Whether a session was ever turned away while it should have been alive, which would also explain a refused GET. */
const losesSessions = view((trace) =>
  legacyLane(trace).some(
    ({ sessionSent, exchange, status = 0 }) =>
      sessionSent !== undefined && exchange.request.method === 'POST' && !exchange.deliberate && status >= 400,
  ),
);

const getStream: Rule = {
  ...HTTP,
  id: 'http/get-stream',
  revisions: LEGACY_REVISIONS.slice(1),
  spec: specLink(NEWEST_LEGACY, 'basic/transports#listening-for-messages-from-the-server'),
  summary: 'The GET that legacy clients send after connecting gets neither a stream nor 405, so they report an error.',
  expected: 'An event stream, or HTTP 405 if the server offers none.',
  fix: 'Add a GET route at the endpoint that answers 405, or pass GET to the transport.',
  judge: (trace) => {
    const hasSessions = acceptedProposals(trace).some(({ sessionIssued }) => sessionIssued !== undefined);
    const isStream = ({ exchange }: Decoded): boolean => mediaType(exchange.reply?.headers) === 'text/event-stream';
    const isInLiveSession = ({ sessionSent = '', exchange }: Decoded): boolean => {
      const { opened, ended } = sessions(trace).get(sessionSent) ?? {};
      return (
        opened !== undefined &&
        (ended === undefined || ended.exchange.startedAt > exchange.startedAt + exchange.durationMs)
      );
    };
    const gets = (legacyWorks(trace) && !losesSessions(trace) ? trace : []).filter(
      (decoded) =>
        decoded.exchange.request.method === 'GET' &&
        decoded.asked === 'legacy' &&
        resumesFrom(decoded) === undefined &&
        decoded.exchange.deliberate === undefined &&
        shows(decoded, 'reply-headers', 'reply-status') &&
        isStreamable(trace, decoded) &&
        (isConclusive(decoded) || isStream(decoded)) &&
        // 409 is how servers refuse a second stream, and a refusal that names the session may mean that it expired.
        decoded.status !== 409 &&
        (isStream(decoded) || decoded.status === 405 || !/session/i.test(decoded.exchange.reply?.body ?? '')) &&
        (!hasSessions || isInLiveSession(decoded)),
    );
    return judgeEach(gets, 'No GET was answered after a handshake.', (decoded) =>
      decoded.status === 405 || isStream(decoded) ? undefined : `GET got ${describeReply(decoded)}`,
    );
  },
};

const modernOnlyGet: Rule = {
  ...HTTP,
  id: 'http/modern-only-get',
  level: 'advice',
  revisions: [FIRST_MODERN],
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#earlier-streamable-http-revisions'),
  summary: "This modern-only server does not answer an older client's GET with 405.",
  expected: 'HTTP 405.',
  fix: 'Answer GET and DELETE at the endpoint with 405.',
  judge: (trace) => {
    const refusal = acceptedProposals(trace).length === 0 ? proposals(trace)[0] : undefined;
    return judgeEach(
      streamable(trace).filter(
        ({ exchange: { request } }) => request.method === 'GET' && request.url === refusal?.exchange.request.url,
      ),
      'No modern-only server was sent a GET.',
      (decoded) => (decoded.status === 405 ? undefined : `GET got ${describeReply(decoded)}`),
    );
  },
};

function responseFault({ method, response = {}, sent, error }: Decoded): string | undefined {
  if (response.jsonrpc !== '2.0') return `The response to ${method} lacks "jsonrpc": "2.0"`;
  if (!sent.some(({ id }) => id === response.id)) return `The response to ${method} does not carry the request's id`;
  if ('result' in response && 'error' in response) return `The response to ${method} has both result and error`;
  if (error === undefined) return isObject(response.result) ? undefined : `The result of ${method} is not an object`;
  const isValid = Number.isInteger(error.code) && typeof error.message === 'string';
  return isValid ? undefined : `The error for ${method} lacks an integer code or a message`;
}

/** Only our own recordings show this: a log may add members of its own. */
function strayMember(decoded: Decoded): string | undefined {
  const stray = Object.keys(decoded.response ?? {}).find(
    (name) => !['jsonrpc', 'id', 'result', 'error'].includes(name),
  );
  return stray !== undefined && shows(decoded, 'timing') ? `Responses have the member ${quoted(stray)}` : undefined;
}

const response: Rule = {
  ...HTTP,
  id: 'jsonrpc/response',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/index#responses'),
  summary: 'A response is not valid JSON-RPC, so clients drop it and wait until they time out.',
  expected: 'jsonrpc "2.0", the id of the request with its type unchanged, and either a result object or an error.',
  fix: "Copy the request's id into the response, and leave out whichever of result and error does not apply.",
  judge: (trace) => {
    // A refusal by HTTP status may come before the id is read, and so may an error whose id is null.
    const answered = (speaksMcp(trace) ? trace : []).filter(
      (one) =>
        isRequest(one) &&
        one.response !== undefined &&
        !one.exchange.deliberate &&
        shows(one, 'request-body') &&
        (one.error === undefined || (isAccepted(one) && one.response.id !== null)),
    );
    const verdict = judgeEach(answered, 'No response was seen.', responseFault);
    const padded = verdict.status === 'pass' ? judgeEach(answered, '', strayMember) : undefined;
    if (padded?.status !== 'fail') return verdict;
    const summary = 'A response has a member that JSON-RPC does not define, so the TypeScript SDK rejects it.';
    return { ...padded, level: 'hazard', summary, fix: 'Move it into result._meta.' };
  },
};

function malformation({ exchange: { request }, sent }: Decoded): string | undefined {
  if (sent.length > 0) return sent[0]?.id === null && 'method' in sent[0] ? 'A request with "id": null' : undefined;
  if (request.method !== 'POST') return undefined;
  const value = parseJson(request.body);
  if (value === undefined) return 'A body that is not JSON';
  return asObject(value) || Array.isArray(value) ? undefined : `The body ${request.body.trim().slice(0, 20)}`;
}

const malformedRequest: Rule = {
  ...HTTP,
  id: 'jsonrpc/malformed-request',
  // The MUSTs here bind the sender. No correct client is affected, but the official suite checks it.
  level: 'advice',
  spec: specLink(FIRST_MODERN, 'basic/index#requests'),
  summary: 'A message that is not valid JSON-RPC crashes the handler, or is accepted.',
  expected: 'HTTP 400 with error -32700 or -32600.',
  fix: 'Check that the body is an object, and that any id is a string or an integer, before dispatch.',
  judge: (trace) =>
    judgeEach(
      streamable(trace).filter((one) => shows(one, 'request-body') && malformation(one) !== undefined),
      'No malformed message was sent over HTTP.',
      (one) =>
        (one.status ?? 0) >= 500 || (isAccepted(one) && one.error === undefined)
          ? `${malformation(one)} got ${describeReply(one)}`
          : undefined,
    ),
};

export const TRANSPORT_RULES = [contentType, response, notification, getStream, modernOnlyGet, malformedRequest];
