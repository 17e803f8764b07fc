import { conversations, showsHeaders, type Turn } from '../../conversations.ts';
import type { DecodedTrace } from '../../decoder.ts';
import { HEADER, LEGACY_REVISIONS, REVISIONS, specLink, VERSION_HEADER_SINCE } from '../../protocol.ts';
import { resumesFrom } from '../../resumption.ts';
import { view } from '../../views.ts';
import { type ClientRule, explainingRefusals, type Judged, turns, verdictOf } from './shared.ts';

const SPEC = specLink('2025-11-25', 'basic/transports#protocol-version-header');
const SINCE = LEGACY_REVISIONS.filter((revision) => revision >= VERSION_HEADER_SINCE);
const NO_LATER_REQUEST = 'No HTTP request follows a handshake.';

/** The header belongs to Streamable HTTP, so requests on the older HTTP+SSE transport are left out. */
const laterTurns = view((trace: DecodedTrace): Turn[] =>
  conversations(trace)
    .flatMap((conversation) => (conversation.stream ? [] : conversation.turns))
    .filter(({ decoded, under }) => showsHeaders(decoded) && under.length > 0 && under.every((one) => one.selected)),
);

export const versionHeaderDoubled: ClientRule = {
  id: 'client/version-header-doubled',
  level: 'violation',
  blame: 'client',
  revisions: REVISIONS.filter((revision) => revision >= VERSION_HEADER_SINCE),
  spec: SPEC,
  summary: `The client sends ${HEADER.version} twice, and the server reads the two as one unknown version.`,
  expected: `One ${HEADER.version} header that holds one version.`,
  fix: `Set the header in one place. The SDK adds it, so remove it from the client's configured headers, where another letter case hides the clash.`,
  judge: (trace) =>
    verdictOf(
      turns(trace).flatMap(({ decoded }): Judged[] => {
        const sent = decoded.versionHeader;
        return sent === undefined ? [] : [[decoded, sent.includes(',') ? `${HEADER.version}: ${sent}` : undefined]];
      }),
      `No request carries ${HEADER.version}.`,
      HEADER.version,
    ),
};

export const versionHeaderMissing: ClientRule = {
  id: 'client/version-header-missing',
  level: 'violation',
  blame: 'client',
  revisions: SINCE,
  spec: SPEC,
  summary: `The client leaves out ${HEADER.version} after the handshake.`,
  expected: `From ${VERSION_HEADER_SINCE} on, every HTTP request after initialize carries ${HEADER.version}.`,
  fix: 'Keep protocolVersion from the initialize result, and send it in the header of every later POST, GET and DELETE.',
  judge(trace) {
    // A client that resumes the stream of initialize has yet to learn the version.
    const bound = laterTurns(trace).filter(
      ({ decoded, under }) =>
        !resumesFrom(decoded) && under.every(({ selected = '' }) => selected >= VERSION_HEADER_SINCE),
    );
    const judged = bound.map(({ decoded, under }): Judged => {
      if (decoded.versionHeader !== undefined) return [decoded, undefined];
      const isSymptom = !decoded.result && decoded.exchange.reply?.body.includes('2025-03-26');
      const symptom = isSymptom ? ', so the server assumed 2025-03-26, which is why its error names that version' : '';
      const label = decoded.method ?? decoded.exchange.request.method;
      return [decoded, `${label} has no header though ${under[0]?.selected} was selected${symptom}`];
    });
    const whenNone = `No HTTP request follows a handshake at ${VERSION_HEADER_SINCE} or later.`;
    return explainingRefusals(verdictOf(judged, whenNone, HEADER.version));
  },
};

export const versionHeaderStale: ClientRule = {
  id: 'client/version-header-stale',
  level: 'hazard',
  blame: 'client',
  revisions: SINCE,
  spec: SPEC,
  summary: `${HEADER.version} does not carry the version that the server selected.`,
  expected: 'After the handshake, the header holds protocolVersion from the initialize result.',
  fix: "Set the header from the initialize result, not from the client's proposal or a constant.",
  judge(trace) {
    const judged = laterTurns(trace).flatMap(({ decoded, under }): Judged[] => {
      const sent = decoded.versionHeader;
      if (sent === undefined || sent.includes(',')) return [];
      if (under.some(({ selected }) => selected === sent)) return [[decoded, undefined]];
      const { proposed = 'an unseen version', selected } = under[0] ?? {};
      const origin = sent === proposed ? 'its own proposal' : 'neither of them';
      return [
        [
          decoded,
          `The client proposed ${proposed}, the server selected ${selected}, and the client sent ${sent}, ${origin}`,
        ],
      ];
    });
    return verdictOf(judged, NO_LATER_REQUEST, HEADER.version);
  },
};
