import { TOO_SOON_TO_EXPIRE_MS } from '../../census/sessions.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { isMeant, refusalText } from '../../endpoints.ts';
import { HEADER, isRevision, LEGACY_REVISIONS, NEWEST_LEGACY, specLink } from '../../protocol.ts';
import { describeReply, isConclusive } from '../../replies.ts';
import { explainingNothing, judgeEach, type Rule, untested, type Verdict } from '../../rule.ts';
import { endedAt, handshakes, isAccepted, type SessionHistory, sessions, shows, view } from '../../views.ts';
import { acceptedProposals, isStreamable, legacyLane, legacyWorks, proposals } from './seen.ts';

const SESSION = {
  blame: 'server',
  revisions: LEGACY_REVISIONS.slice(1),
  spec: specLink(NEWEST_LEGACY, 'basic/transports#session-management'),
} as const;

const NO_SESSION = 'No session was seen at work.';

const sessionsWork = view(
  (trace) => legacyWorks(trace) && legacyLane(trace).some(({ sessionSent, result }) => sessionSent && result),
);

/** Like `judgeEach`, over a legacy lane whose sessions are seen to work. */
function judgeInSessions(
  trace: DecodedTrace,
  select: (decoded: Decoded) => boolean,
  whenNone: string,
  faultOf: (decoded: Decoded) => string | undefined,
): Verdict {
  if (!sessionsWork(trace)) return untested(NO_SESSION);
  const seen = legacyLane(trace).filter((one) => one.status !== undefined && shows(one, 'request-headers'));
  return judgeEach(seen.filter(select), whenNone, faultOf, HEADER.session);
}

export const secondClient: Rule = {
  ...SESSION,
  id: 'session/second-client',
  level: 'hazard',
  summary: 'The server takes one client and turns away the next.',
  expected: 'Each initialize starts a session of its own.',
  fix: 'Create a transport and a server object for each session, or for each request if there are no sessions.',
  judge: (trace) => {
    const overHttp = proposals(trace).filter((decoded) => isStreamable(trace, decoded));
    const isTaken = ({ result, exchange }: Decoded): boolean =>
      result === undefined && /already (initiali[sz]ed|connected)|cannot be reused/i.test(exchange.reply?.body ?? '');
    return judgeEach(
      acceptedProposals(trace).length > 1 || overHttp.some(isTaken) ? overHttp : [],
      'No second handshake was tried over HTTP.',
      (decoded) => (isTaken(decoded) ? `A later initialize got ${describeReply(decoded)}` : undefined),
    );
  },
};

const idFormat: Rule = {
  ...SESSION,
  id: 'session/id-format',
  level: 'violation',
  summary: 'A session id holds characters that clients and proxies may alter.',
  expected: 'Only visible ASCII, 0x21 to 0x7E, so no spaces.',
  fix: 'Use a random UUID, or Base64url.',
  judge: (trace) =>
    explainingNothing(
      judgeEach(
        handshakes(trace).filter(({ sessionIssued }) => sessionIssued !== undefined),
        NO_SESSION,
        // Two header lines read as one value with a comma and a space, which is the path's doing.
        ({ sessionIssued = '' }) =>
          /^[!-~]+(, [!-~]+)*$/.test(sessionIssued) ? undefined : 'The id is empty or not visible ASCII',
        HEADER.session,
      ),
    ),
};

/** Why the server cannot know the session that a request carries, if the trace shows that. */
function whyUnknown(trace: DecodedTrace, decoded: Decoded): string | undefined {
  const { sessionSent, exchange, status } = decoded;
  const history = sessionSent === undefined ? undefined : sessions(trace).get(sessionSent);
  if (history === undefined || exchange.request.method === 'DELETE') return undefined;
  // A request with some other fault may rightly be refused for that.
  const isSound = (decoded.sent[0]?.id ?? null) !== null && isRevision(decoded.versionHeader ?? NEWEST_LEGACY);
  if (!isSound) return undefined;
  if (history.ended && endedAt(history.ended) <= exchange.startedAt) return 'A session that was ended';
  if (history.opened === undefined && exchange.deliberate !== undefined) {
    // A server that signs its ids can tell a forged one from one that it has lost.
    return /malformed|signature/i.test(refusalText(decoded)) ? undefined : 'A session that was never issued';
  }
  const saysSo = /(no valid|invalid|unknown|expired) session|session.{0,40}(not found|expired|unknown)/i;
  return status === 400 && saysSo.test(exchange.reply?.body ?? '') ? 'A session that the server has lost' : undefined;
}

const unknownSession: Rule = {
  ...SESSION,
  id: 'session/not-found',
  level: 'violation',
  summary: 'An ended or unknown session does not get 404, so clients never start a new one.',
  expected: 'HTTP 404, which is what tells a client to initialize again.',
  fix: 'Answer 404 when the session id is not in the store. Keep 400 for a request with no id at all.',
  judge: (trace) =>
    judgeInSessions(
      trace,
      // A server that serves the request keeps no state under the id, and strands nobody.
      (decoded) =>
        whyUnknown(trace, decoded) !== undefined && (!isAccepted(decoded) || /session/i.test(refusalText(decoded))),
      'No request was refused for an ended or unknown session.',
      (one) => (one.status === 404 ? undefined : `${whyUnknown(trace, one)} got ${describeReply(one)}`),
    ),
};

const required: Rule = {
  ...SESSION,
  id: 'session/required',
  level: 'advice',
  summary: 'A request without the session id that the server needs gets a misleading status.',
  expected: 'HTTP 400, unless the server can serve the request without a session.',
  fix: `Answer 400, with a message that names ${HEADER.session}.`,
  judge: (trace) =>
    judgeInSessions(
      trace,
      ({ sessionSent, method }) => sessionSent === undefined && method !== undefined && method !== 'server/discover',
      'No request left out the session id.',
      (one) => (one.status === 400 || isAccepted(one) ? undefined : `${one.method} got ${describeReply(one)}`),
    ),
};

const endsSessions = view((trace) => [...sessions(trace).values()].some(({ ended }) => ended !== undefined));

/** Whether the session worked so shortly before this DELETE that it cannot have expired. */
function wasAlive({ opened, uses }: SessionHistory, { exchange }: Decoded): boolean {
  const latest = uses.findLast((use) => use.method !== undefined && isMeant(use)) ?? opened;
  if (latest === undefined || !isAccepted(latest) || !shows(latest, 'timing')) return false;
  return exchange.startedAt - endedAt(latest) < TOO_SOON_TO_EXPIRE_MS;
}

const ending: Rule = {
  ...SESSION,
  id: 'session/end',
  level: 'advice',
  summary: 'DELETE neither ends the session nor says that it cannot.',
  expected: 'A 2xx status after which the session is gone, or HTTP 405.',
  fix: 'Route DELETE to the transport, and drop the session from the store when it closes.',
  judge: (trace) =>
    judgeInSessions(
      trace,
      (decoded) => {
        const history = sessions(trace).get(decoded.sessionSent ?? '');
        if (history?.opened === undefined) return false;
        const isDelete = decoded.exchange.request.method === 'DELETE';
        if (!isDelete) return whyUnknown(trace, decoded) !== undefined;
        // Where DELETE works for some sessions, a refusal is about that session and not about DELETE.
        return endsSessions(trace) ? history.ended === decoded : wasAlive(history, decoded);
      },
      'No session was ended.',
      (decoded) => {
        if (decoded.exchange.request.method !== 'DELETE') return decoded.result && 'A session still works after DELETE';
        // A refusal that speaks of the session is one that had expired; any other is a route that does not exist.
        const isFine =
          isAccepted(decoded) || decoded.status === 405 || /session/i.test(decoded.exchange.reply?.body ?? '');
        return isFine ? undefined : `DELETE got ${describeReply(decoded)}`;
      },
    ),
};

const strayId: Rule = {
  ...SESSION,
  id: 'session/stray-id',
  level: 'advice',
  summary: 'The server opens a session for a modern request. No client will end it, so one leaks on each connect.',
  expected: `${HEADER.session} only on the result of initialize.`,
  fix: 'Create a session only once the request is known to be an initialize.',
  judge: (trace) =>
    judgeEach(
      trace.filter(
        (decoded) =>
          decoded.asked === 'modern' &&
          decoded.method !== 'initialize' &&
          isMeant(decoded) &&
          decoded.exchange.transport === 'http' &&
          isConclusive(decoded) &&
          shows(decoded, 'reply-headers', 'request-headers'),
      ),
      'No modern request was answered over HTTP.',
      ({ method, status, sessionIssued, sessionSent }) =>
        (sessionIssued ?? sessionSent) === sessionSent
          ? undefined
          : `${method} got HTTP ${status} with a new session id`,
      HEADER.session,
    ),
};

export const SESSION_RULES = [idFormat, unknownSession, required, ending, strayId];
