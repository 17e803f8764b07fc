import { isRefusedForSession, neverHonoured, sessionFates, sessionless } from '../../census/sessions.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { instancesOf, perEndpoint } from '../../endpoints.ts';
import { headerValue } from '../../headers.ts';
import { HEADER, LEGACY_REVISIONS, NEWEST_LEGACY, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { type Failure, fail, pass, type Rule } from '../../rule.ts';
import { handshakes, isAccepted } from '../../views.ts';

function doubled(endpoint: DecodedTrace): Failure | undefined {
  const exchanges = handshakes(endpoint).filter(({ sessionIssued = '' }) => {
    const [first, second, ...more] = sessionIssued.split(/, ?/);
    return first === second && more.length === 0;
  });
  if (exchanges.length === 0) return undefined;
  const actual =
    'The reply to initialize carries the session id twice. Clients join the two and send back an id that was never issued. The wire cannot show whether the server or the path added the second.';
  return { summary: `${HEADER.session} is doubled on its way back to the client.`, actual, exchanges };
}

function dropped(endpoint: DecodedTrace): Failure | undefined {
  const opened = handshakes(endpoint);
  const followUps = sessionless(endpoint);
  if (opened.some(({ sessionIssued }) => sessionIssued !== undefined) || followUps.some(isAccepted)) return undefined;
  const greeters = instancesOf(opened);
  const refused = followUps.filter(
    (one) => isRefusedForSession(one) && (greeters.size === 0 || greeters.has(one.exchange.instance ?? '')),
  );
  if (refused[0] === undefined) return undefined;
  return {
    summary: `The server demands a session, but no ${HEADER.session} reaches the client.`,
    actual: `The reply to initialize carried no session id, and the next request got ${describeReply(refused[0])}. The wire cannot tell a path that drops the header from a server that never sets it.`,
    exchanges: [refused[0], ...opened.slice(0, 1), ...refused.slice(1)],
  };
}

function rewritten(endpoint: DecodedTrace): Failure | undefined {
  const arrivedIntact = ({ exchange, sessionSent }: Decoded): boolean =>
    headerValue(exchange.arrived, HEADER.session) === sessionSent;
  const opened = handshakes(endpoint);
  const isConstant = opened.length > 1 && opened.every((one) => one.sessionIssued === opened[0]?.sessionIssued);
  const fate = neverHonoured(endpoint).find(({ lost }) => isConstant || lost.some(arrivedIntact));
  if (fate?.opened === undefined || fate.lost[0] === undefined) return undefined;
  const clue = isConstant
    ? 'Every handshake gave the same id'
    : 'The id went back intact to the instance that answered';
  return {
    summary: `The ${HEADER.session} that reaches the client is not one that the server knows.`,
    actual: `${clue}, and it was refused at once with ${describeReply(fate.lost[0])}. The wire cannot tell a path that rewrites the header from a server that forgets its sessions.`,
    exchanges: [fate.lost[0], fate.opened],
  };
}

export const replyHeader: Rule = {
  id: 'path/reply-header',
  level: 'hazard',
  blame: 'path',
  revisions: LEGACY_REVISIONS,
  spec: specLink(NEWEST_LEGACY, 'basic/transports#session-management'),
  summary: 'Mcp-Session-Id is dropped, rewritten or doubled on its way back to the client.',
  expected: 'The session id that the server issues reaches the client once, unchanged.',
  fix: 'Have every proxy, gateway and CDN on the way return Mcp-Session-Id untouched. To rule out the server, probe it directly.',
  judge: perEndpoint('No request followed a handshake.', (endpoint) => {
    const failure = doubled(endpoint) ?? dropped(endpoint) ?? rewritten(endpoint);
    const explains = endpoint.filter(({ asked }) => asked !== 'modern');
    if (failure) return fail({ ...failure, explains, field: HEADER.session });
    const wasHonoured = sessionFates(endpoint).some(({ opened, accepted }) => opened && accepted.length > 0);
    return wasHonoured || sessionless(endpoint).some(isAccepted) ? pass : undefined;
  }),
};
