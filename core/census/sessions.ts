import type { Decoded, DecodedTrace } from '../decoder.ts';
import { areApart, isMeant, refusalText } from '../endpoints.ts';
import { ERROR } from '../protocol.ts';
import { endedAt, handshakes, isAccepted, sessions, shows, view } from '../views.ts';
import { reachedFailing } from './failures.ts';

const ABOUT_A_SESSION = /session|not initiali[sz]ed/i;
const LEGACY_RESOURCE_NOT_FOUND = -32002;
/** Some servers give these a 400 or 404 in a session that is alive. */
const ABOUT_THE_REQUEST: readonly unknown[] = [ERROR.methodNotFound, ERROR.invalidParams, LEGACY_RESOURCE_NOT_FOUND];
/** No server means a session to expire this soon after it was issued. */
export const TOO_SOON_TO_EXPIRE_MS = 5000;

const FEWEST_SESSIONS_KEPT = 5;

const handshakeOrder = view((endpoint) => new Map(handshakes(endpoint).map((one, position) => [one, position])));

/** What became of the requests in one session, up to when the client ended it. */
export interface SessionFate {
  opened: Decoded | undefined;
  accepted: Decoded[];
  lost: Decoded[];
}

export function isRefusedForSession(decoded: Decoded): boolean {
  const { status, answered, sessionSent, method, error } = decoded;
  if (answered === 'modern' || status === undefined) return false;
  if (ABOUT_THE_REQUEST.includes(error?.code))
    return status >= 400 && /session (id|not found)/i.test(refusalText(decoded));
  // A bare 404 to GET or DELETE may only mean that the server has no such route.
  const isBare404 = status === 404 && sessionSent !== undefined && method !== undefined;
  return isBare404 || ([400, 404, 422].includes(status) && ABOUT_A_SESSION.test(refusalText(decoded)));
}

export const sessionFates = view((endpoint): SessionFate[] =>
  [...sessions(endpoint).values()].map(({ opened, uses, ended }) => {
    const isLive = (use: Decoded): boolean => !ended || use === ended || endedAt(use) <= ended.exchange.startedAt;
    const live = uses.filter((use) => isMeant(use) && use.asked === 'legacy' && isLive(use));
    const lost = live.filter((use) => isRefusedForSession(use) && !reachedFailing(endpoint).has(use));
    return { opened, accepted: live.filter(isAccepted), lost };
  }),
);

/** An expired session stays expired, so a success after a refusal shows that they came from different instances. */
export function cameBack({ accepted, lost }: SessionFate): Decoded | undefined {
  const [first] = lost;
  return first && accepted.find(({ exchange }) => exchange.startedAt >= endedAt(first));
}

export function wentAstray({ opened, accepted, lost }: SessionFate): boolean {
  return lost.some((refusal) => areApart(refusal, opened ?? accepted[0]));
}

/** Refused from its first use, moments after it was issued. */
export function wasStillborn({ opened, accepted, lost }: SessionFate): boolean {
  const [first] = lost;
  if (opened === undefined || first === undefined || accepted.length > 0 || !shows(first, 'timing')) return false;
  return first.exchange.startedAt - endedAt(opened) < TOO_SOON_TO_EXPIRE_MS;
}

/** Whether so many sessions were opened before its first use that a server which keeps only its newest may have dropped it. */
export function wasCrowdedOut(endpoint: DecodedTrace, { opened, lost: [first] }: SessionFate): boolean {
  if (opened === undefined || first === undefined) return false;
  const all = handshakes(endpoint);
  const later = all[(handshakeOrder(endpoint).get(opened) ?? all.length) + FEWEST_SESSIONS_KEPT];
  return later !== undefined && later.index < first.index;
}

/** The sessions that were refused at once, when none was ever honoured and routing does not account for it. */
export function neverHonoured(endpoint: DecodedTrace): SessionFate[] {
  const fates = sessionFates(endpoint).filter(({ opened }) => opened !== undefined);
  if (fates.some(({ accepted }) => accepted.length > 0)) return [];
  const refusedAtHome = ({ opened, lost }: SessionFate): boolean => lost.some((refusal) => !areApart(refusal, opened));
  return fates.filter((fate) => wasStillborn(fate) && refusedAtHome(fate));
}

/** Sound legacy requests that carry no session id because their handshake gave none. */
export const sessionless = view((endpoint): Decoded[] => {
  const bare = new Set(handshakes(endpoint).filter((one) => !one.sessionIssued && shows(one, 'reply-headers')));
  const greeted = new Set<string | undefined>();
  return endpoint.filter((decoded) => {
    const { method, asked, sessionSent, exchange } = decoded;
    if (bare.has(decoded)) greeted.add(exchange.conversation);
    const isFollowUp = method !== undefined && method !== 'initialize' && method !== 'server/discover';
    const isSound = asked === 'legacy' && isMeant(decoded) && shows(decoded, 'request-headers');
    return isFollowUp && isSound && sessionSent === undefined && greeted.has(exchange.conversation);
  });
});
