import { type Conversation, endpointOf, showsHeaders } from '../../conversations.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { headerValue } from '../../headers.ts';
import { ERROR, HEADER, LEGACY_REVISIONS, specLink } from '../../protocol.ts';
import { explainingNothing } from '../../rule.ts';
import { endedAt, isAccepted, sessions } from '../../views.ts';
import {
  type ClientRule,
  explainingRefusals,
  isRequest,
  type Judged,
  mayHaveReconnected,
  reacting,
  turns,
  verdictOf,
} from './shared.ts';

const SPEC = specLink('2025-11-25', 'basic/transports#session-management');
const REVISIONS = LEGACY_REVISIONS.slice(1);

/** A page can read a header from another origin only if the server exposes it. */
function isHiddenFromPage({ exchange: { request, reply } }: Decoded): boolean {
  const origin = headerValue(request.headers, 'Origin');
  const isCrossOrigin = origin !== undefined && !request.url.startsWith(`${origin}/`);
  const exposed = headerValue(reply?.headers, 'Access-Control-Expose-Headers') ?? '';
  return isCrossOrigin && !/\*|mcp-session-id/i.test(exposed);
}

export const sessionHeaderMissing: ClientRule = {
  id: 'client/session-header-missing',
  level: 'violation',
  blame: 'client',
  revisions: REVISIONS,
  spec: SPEC,
  summary: 'The client does not send back the session id that the server issued.',
  expected: `Every request after the handshake carries the ${HEADER.session} of the initialize reply.`,
  fix: `Keep ${HEADER.session} from the reply to initialize, in any letter case, and send it on every later request.`,
  judge(trace) {
    const bound = turns(trace).filter(
      ({ decoded, under }) =>
        showsHeaders(decoded) && under.length > 0 && under.every((one) => one.decoded.sessionIssued),
    );
    const judged = bound.map(({ decoded, under }): Judged => {
      const label = decoded.method ?? decoded.exchange.request.method;
      const isHidden = under.some((handshake) => isHiddenFromPage(handshake.decoded));
      const cause = isHidden ? ', which a page cannot read, since Access-Control-Expose-Headers does not list it' : '';
      return [decoded, decoded.sessionSent === undefined ? `${label} has no ${HEADER.session}${cause}` : undefined];
    });
    const verdict = explainingRefusals(
      verdictOf(judged, 'No request follows a handshake that issued a session.', HEADER.session),
    );
    const lacking = bound.filter(({ decoded }) => decoded.sessionSent === undefined);
    if (verdict.status !== 'fail' || !lacking.every(({ under }) => under.some((one) => isHiddenFromPage(one.decoded))))
      return verdict;
    const fix = `Have the server send Access-Control-Expose-Headers: ${HEADER.session}.`;
    return { ...verdict, level: 'hazard', blame: 'server', fix };
  },
};

const isSessionGone = ({ status, error, sessionSent, sent }: Decoded): boolean =>
  status === 404 && sessionSent !== undefined && sent.length > 0 && error?.code !== ERROR.methodNotFound;

/** Where a session's 404 came from the wrong instance. That is the fleet's fault, and a new session would not help. */
function misroutingEndpoints(trace: DecodedTrace): Set<string> {
  const endpoints = new Set<string>();
  for (const { opened, uses } of sessions(trace).values()) {
    const gone = uses.find(isSessionGone);
    if (gone === undefined) continue;
    const isElsewhere = opened !== undefined && opened.exchange.instance !== gone.exchange.instance;
    const livedOn = uses.some((use) => use.index > gone.index && isAccepted(use) && isRequest(use));
    const neverWorked = opened !== undefined && !uses.some(isAccepted);
    if (isElsewhere || livedOn || neverWorked) endpoints.add(endpointOf(gone));
  }
  return endpoints;
}

function renewal({ turns: all }: Conversation, gone: Decoded, renewedLater: boolean): Judged[] {
  const later = all.map(({ decoded }) => decoded).filter(({ exchange }) => exchange.startedAt > endedAt(gone));
  const next = later.find(isRequest);
  if (next === undefined || next.method === 'initialize') return next || renewedLater ? [[gone, undefined]] : [];
  if (next.sessionSent !== gone.sessionSent) return [[gone, undefined]];
  return [[next, `After a 404 for its session, the client sent ${next.method} with the same session id`]];
}

export const sessionNotRenewed: ClientRule = {
  id: 'client/session-not-renewed',
  level: 'violation',
  blame: 'client',
  revisions: REVISIONS,
  spec: SPEC,
  summary: 'The client keeps using a session that the server has ended, so every call fails until someone reconnects.',
  expected: 'After a 404 to a request with a session id, the client sends a new initialize without one.',
  fix: 'On that 404, drop the session id, initialize again, and repeat the request.',
  judge(trace) {
    const misrouting = misroutingEndpoints(trace);
    const judged = reacting(trace).flatMap((conversation) => {
      const gone = conversation.turns.find(({ decoded }) => isSessionGone(decoded))?.decoded;
      if (gone === undefined || misrouting.has(endpointOf(gone))) return [];
      return renewal(conversation, gone, mayHaveReconnected(trace, conversation, gone));
    });
    return explainingNothing(verdictOf(judged, 'No request follows the end of a session.', HEADER.session));
  },
};
