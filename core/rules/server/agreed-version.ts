import { conversations, showsHeaders, type Turn } from '../../conversations.ts';
import type { Decoded } from '../../decoder.ts';
import { areApart, isMeant, refusalText } from '../../endpoints.ts';
import { HEADER, LEGACY_REVISIONS, NEWEST_LEGACY, specLink, VERSION_HEADER_SINCE } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';
import { groupBy, handshakes, view } from '../../views.ts';
import { legacyLane } from './seen.ts';

/** With fewer, the handshakes may all have missed an instance with other versions. */
const ENOUGH_HANDSHAKES = 10;

/** For each version that a handshake selected, the requests after it that state the version as its revision asks. */
const followUps = view((trace): Map<string, Turn[]> => {
  const answered = new Set(legacyLane(trace));
  const turns = conversations(trace).flatMap((conversation) => conversation.turns);
  return groupBy(turns, ({ decoded, under: [handshake, other] }) => {
    const selected = handshake?.selected;
    if (selected === undefined || other || !answered.has(decoded) || !isMeant(decoded) || !showsHeaders(decoded)) {
      return undefined;
    }
    const isRight =
      decoded.versionHeader === undefined ? selected < VERSION_HEADER_SINCE : decoded.versionHeader === selected;
    return isRight && !areApart(decoded, handshake?.decoded) ? selected : undefined;
  });
});

function refusesVersion({ decoded }: Turn): boolean {
  const text = decoded.status === 400 ? refusalText(decoded) : '';
  // A header that was sent and is then missed was lost on the way.
  const wasLost = decoded.versionHeader !== undefined && /missing|required/i.test(text);
  return /version/i.test(text) && !wasLost;
}

/** The versions that the server selects and then serves no request at, each with the refusals. */
export const disowned = view((trace): ReadonlyMap<string, Decoded[]> => {
  const unserved = [...followUps(trace)].filter(
    ([, turns]) =>
      turns.some((turn) => refusesVersion(turn) && turn.decoded.method) && !turns.some(({ decoded }) => decoded.result),
  );
  return new Map(
    unserved.map(([version, turns]) => [version, turns.filter(refusesVersion).map(({ decoded }) => decoded)]),
  );
});

export const agreedVersion: Rule = {
  id: 'negotiation/agreed-version',
  level: 'hazard',
  blame: 'server',
  revisions: LEGACY_REVISIONS,
  spec: specLink(NEWEST_LEGACY, 'basic/transports#protocol-version-header'),
  summary: 'The server agrees to a version in initialize, and then refuses the requests that use it.',
  expected: `Requests at the selected version are served. Before ${VERSION_HEADER_SINCE} they have no ${HEADER.version}.`,
  fix: `Check ${HEADER.version} against the same list that initialize selects from, and accept a request without it.`,
  judge: (trace) => {
    if (followUps(trace).size === 0) return untested('No HTTP request followed a handshake.');
    const refusals = [...disowned(trace)];
    if (refusals.length === 0) return pass;
    const exchanges = refusals.flatMap(([, refused]) => refused);
    const mayBePool = exchanges[0]?.exchange.instance === undefined && handshakes(trace).length < ENOUGH_HANDSHAKES;
    const described = refusals.map(
      ([version, [first]]) => `After ${version} was selected, ${first?.method} got ${describeReply(first as Decoded)}.`,
    );
    const doubt = mayBePool ? ['A pool whose instances support different versions would look the same.'] : [];
    const wordings = new Set(exchanges.map(refusalText));
    const explains = trace.filter((one) => one.status === 400 && wordings.has(refusalText(one)));
    return fail({ actual: [...described, ...doubt].join(' '), exchanges, explains, field: HEADER.version });
  },
};
