import { describeShare } from '../../census/kinds.ts';
import {
  cameBack,
  isRefusedForSession,
  type SessionFate,
  sessionFates,
  sessionless,
  wasCrowdedOut,
  wasStillborn,
  wentAstray,
} from '../../census/sessions.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { areApart, perEndpoint } from '../../endpoints.ts';
import { HEADER, LEGACY_REVISIONS, NEWEST_LEGACY, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';
import { handshakes, isAccepted } from '../../views.ts';

const SESSIONS = specLink(NEWEST_LEGACY, 'basic/transports#session-management');

/** Why the refusals are not expiry, with the exchange to set beside the first of them. */
function proofOfRouting(
  endpoint: DecodedTrace,
  fates: readonly SessionFate[],
): { fate: SessionFate; beside?: Decoded; why: string } | undefined {
  const revived = fates.find(cameBack);
  if (revived) {
    return {
      fate: revived,
      beside: cameBack(revived),
      why: 'The same id was accepted afterwards, so it had not expired.',
    };
  }
  const strayed = fates.find(wentAstray);
  if (strayed) {
    return {
      fate: strayed,
      beside: strayed.opened,
      why: 'The instance that refused it is not the one that issued it.',
    };
  }
  const stillborn = fates.find((fate) => wasStillborn(fate) && !wasCrowdedOut(endpoint, fate));
  if (!stillborn) return undefined;
  const why = fates.some(({ accepted }) => accepted.length > 0)
    ? 'Some ids were refused from their first use while others worked, as when a balancer hashes the id.'
    : 'It was refused on its first use, too soon to have expired. A path that alters the id would look the same.';
  return { fate: stillborn, beside: stillborn.opened, why };
}

export const sessionAffinity: Rule = {
  id: 'fleet/session-affinity',
  level: 'hazard',
  blame: 'fleet',
  revisions: LEGACY_REVISIONS,
  spec: SESSIONS,
  summary: 'Requests in a live session reach instances that do not know it.',
  expected: 'Every request of a session reaches an instance that holds the session.',
  fix: 'Have the balancer learn each Mcp-Session-Id from the reply that issues it (HAProxy: stick store-response; nginx: sticky learn), or share the sessions, or run stateless. Hashing the id does not work, because initialize has none yet.',
  judge: perEndpoint('No request was made in a session.', (endpoint) => {
    const fates = sessionFates(endpoint);
    const lost = fates.flatMap((fate) => fate.lost);
    const accepted = fates.flatMap((fate) => fate.accepted);
    if (lost.length === 0) return accepted.length > 0 ? pass : undefined;
    const proof = proofOfRouting(endpoint, fates);
    if (!proof)
      return untested(
        'A session was refused and never accepted again, which expiry, a restart or a cap on sessions explains.',
      );
    const refusal = proof.fate.lost[0] as Decoded;
    const share = describeShare(lost.length, lost.length + accepted.length);
    return fail({
      actual: `${share} requests in live sessions were refused, one with ${describeReply(refusal)}. ${proof.why}`,
      exchanges: [refusal, ...(proof.beside ? [proof.beside] : []), ...lost.filter((other) => other !== refusal)],
      explains: endpoint.filter(({ sessionSent }) => sessionSent !== undefined),
      field: HEADER.session,
    });
  }),
};

/** Whether a client that was given no session met an instance that wants one, rather than losing its own id. */
function keepSessionsDifferently(endpoint: DecodedTrace, refusal: Decoded, bare: Decoded): boolean {
  const issuer = handshakes(endpoint).find(({ sessionIssued }) => sessionIssued !== undefined);
  if (bare.exchange.instance !== undefined) return areApart(refusal, bare);
  return issuer !== undefined || sessionless(endpoint).some(isAccepted);
}

export const mixedSessions: Rule = {
  id: 'fleet/mixed-sessions',
  level: 'hazard',
  blame: 'fleet',
  revisions: LEGACY_REVISIONS,
  spec: SESSIONS,
  summary: 'Stateless instances share a pool with instances that demand a session.',
  expected: 'A client whose handshake gave it no session id is served without one.',
  fix: 'Send legacy traffic to one kind of instance only. Stickiness cannot help a client that has no id to stick by.',
  judge: perEndpoint('No request followed a handshake that issued no session.', (endpoint) => {
    const followUps = sessionless(endpoint);
    const bare = handshakes(endpoint).find(({ sessionIssued }) => sessionIssued === undefined);
    const refused = followUps.filter(isRefusedForSession);
    const [refusal] = refused;
    if (!refusal || !bare) return followUps.some(isAccepted) ? pass : undefined;
    if (!keepSessionsDifferently(endpoint, refusal, bare)) return untested('No instance was seen to be stateless.');
    const share = describeShare(refused.length, followUps.length);
    return fail({
      actual: `After a handshake that issued no session, ${share} requests were refused with ${describeReply(refusal)}.`,
      exchanges: [refusal, bare, ...refused.slice(1)],
      explains: endpoint.filter(({ asked }) => asked !== 'modern'),
      field: HEADER.session,
    });
  }),
};
