import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { asObject, stringsIn } from '../../jsonrpc.ts';
import {
  EARLY_DRAFT,
  FIRST_MODERN,
  HEADER,
  isRevision,
  LEGACY_REVISIONS,
  laneOfVersion,
  NEWEST_LEGACY,
  specLink,
  VERSION_HEADER_SINCE,
} from '../../protocol.ts';
import { describeReply, inWords } from '../../replies.ts';
import { fail, judgeEach, pass, type Rule, untested, type Verdict } from '../../rule.ts';
import { selectedVersion, view } from '../../views.ts';
import {
  acceptedProposals,
  isModernResult,
  isStreamable,
  legacyLane,
  legacyWorks,
  negotiatesEvenly,
  proposals,
} from './seen.ts';

const NEGOTIATION = {
  blame: 'server',
  revisions: LEGACY_REVISIONS,
  spec: specLink(NEWEST_LEGACY, 'basic/lifecycle#version-negotiation'),
} as const;

const NO_HANDSHAKE = 'No handshake succeeded.';

/** A version that no handshake can rightly select. One newer than this lab knows gets the benefit of the doubt. */
function isImpossible(version: string): boolean {
  if (isRevision(version)) return laneOfVersion(version) === 'modern';
  return version !== EARLY_DRAFT && !/^draft/i.test(version) && laneOfVersion(version) === 'legacy';
}

/** The handshakes that echoed a version which does not exist. After one, a server's other echoes prove nothing. */
export const blindEchoes = view((trace) =>
  acceptedProposals(trace).filter((one) => selectedVersion(one) === one.version && isImpossible(one.version ?? '')),
);

const selectedVersions = view(
  (trace) => new Set(acceptedProposals(trace).flatMap((one) => selectedVersion(one) ?? [])),
);

/** Compares handshakes with each other, which makes sense only when one kind of server gave them all. */
function acrossHandshakes(judge: (trace: DecodedTrace) => Verdict): Rule['judge'] {
  return (trace) => {
    if (proposals(trace).length === 0) return untested(NO_HANDSHAKE);
    return negotiatesEvenly(trace) ? judge(trace) : untested('The same handshake drew different answers.');
  };
}

function describeAnswer(decoded: Decoded): string {
  return `${decoded.version} was answered with ${selectedVersion(decoded) ?? describeReply(decoded)}`;
}

const inventedVersion: Rule = {
  ...NEGOTIATION,
  id: 'negotiation/invented-version',
  level: 'violation',
  summary: 'initialize echoes a version that no handshake can select, so its version claims prove nothing.',
  expected: 'A proposal that the server does not support is answered with a version that it does.',
  fix: 'Compare the proposal with a list of supported versions. If it is not there, answer with the newest on the list.',
  judge: (trace) => {
    const echoes = new Set(blindEchoes(trace));
    return judgeEach(
      acceptedProposals(trace).filter(({ version = '' }) => isImpossible(version)),
      'No handshake proposed a version that does not exist.',
      (decoded) => (echoes.has(decoded) ? describeAnswer(decoded) : undefined),
      'protocolVersion',
    );
  },
};

const echo: Rule = {
  ...NEGOTIATION,
  id: 'negotiation/echo',
  level: 'violation',
  summary: 'The server does not echo a version that it supports.',
  expected: 'A server that supports the proposed version answers with that same version.',
  fix: 'Answer initialize with the proposed version whenever it is supported.',
  judge: acrossHandshakes((trace) =>
    judgeEach(
      acceptedProposals(trace).filter(({ version = '' }) => selectedVersions(trace).has(version)),
      'No handshake proposed a version that the server is known to support.',
      (decoded) =>
        (selectedVersion(decoded) ?? decoded.version) === decoded.version
          ? undefined
          : `${describeAnswer(decoded)}, although the server selected ${decoded.version} in another handshake`,
      'protocolVersion',
    ),
  ),
};

function offersLegacy({ error }: Decoded): boolean {
  return stringsIn(asObject(error?.data)?.supported).some((version) => laneOfVersion(version) === 'legacy');
}

const counterOffer: Rule = {
  ...NEGOTIATION,
  id: 'negotiation/counter-offer',
  level: 'hazard',
  summary: 'initialize fails on a version that the server does not know, so a host update can make it unreachable.',
  expected: 'A result with another version that the server supports. Clients do not retry after an error.',
  fix: 'Answer an unknown version with the newest one that the server supports, and let the client decide.',
  judge: acrossHandshakes((trace) => {
    const supported = selectedVersions(trace);
    return judgeEach(
      proposals(trace).filter(
        (decoded) => !supported.has(decoded.version ?? '') && (supported.size > 0 || offersLegacy(decoded)),
      ),
      supported.size > 0 ? 'No handshake proposed an unsupported version.' : NO_HANDSHAKE,
      (decoded) => (decoded.result === undefined ? describeAnswer(decoded) : undefined),
    );
  }),
};

const newerOffer: Rule = {
  ...NEGOTIATION,
  id: 'negotiation/newer-offer',
  level: 'hazard',
  summary: 'A published version is answered with a newer one, which the clients that propose it do not know.',
  expected: 'Each published version is echoed, or answered with an older one.',
  fix: 'Support every revision between the oldest and the newest, or counter-offer the newest that is older than the proposal.',
  judge: acrossHandshakes((trace) => {
    const published = acceptedProposals(trace).filter(({ version }) => isRevision(version));
    if (published.length === 0) return untested(NO_HANDSHAKE);
    const stranded = published.filter((one) => (selectedVersion(one) ?? '') > (one.version ?? ''));
    if (stranded.length === 0) return pass;
    const [oldest = ''] = [...selectedVersions(trace)].sort();
    return fail({
      exchanges: stranded,
      field: 'protocolVersion',
      // Dropping the oldest revisions is a choice. Skipping one in the middle is an accident.
      level: stranded.some(({ version = '' }) => version > oldest) ? 'hazard' : 'advice',
      actual: (shown) =>
        `${inWords(shown.map(describeAnswer))}. Clients whose newest revision is ${inWords(shown.map(({ version = '' }) => version))} disconnect.`,
    });
  }),
};

const versionHeader: Rule = {
  id: 'negotiation/version-header',
  level: 'violation',
  blame: 'server',
  revisions: LEGACY_REVISIONS.filter((revision) => revision >= VERSION_HEADER_SINCE),
  spec: specLink(NEWEST_LEGACY, 'basic/transports#protocol-version-header'),
  summary: `After the handshake, the server accepts an invalid ${HEADER.version} header.`,
  expected: 'HTTP 400 for a version header that is invalid or unsupported.',
  fix: `Check ${HEADER.version} against the supported versions on each request after initialize.`,
  judge: (trace) => {
    const versions = [...selectedVersions(trace)];
    if (!legacyWorks(trace) || !versions.some((version) => version >= VERSION_HEADER_SINCE)) {
      return untested(`No request worked after a handshake at ${VERSION_HEADER_SINCE} or later.`);
    }
    if (blindEchoes(trace).length > 0) return untested(`What it would see follows from ${inventedVersion.id}.`);
    return judgeEach(
      legacyLane(trace).filter(
        (decoded) =>
          isStreamable(trace, decoded) &&
          decoded.status !== undefined &&
          decoded.status !== 404 &&
          decoded.versionHeader !== undefined &&
          // A doubled header holds a valid version, and a server may read just one of its lines.
          !decoded.versionHeader.includes(',') &&
          isImpossible(decoded.versionHeader),
      ),
      'No request carried an invalid version header.',
      (decoded) => {
        if (decoded.status === 400) return undefined;
        const doubt = decoded.exchange.arrived ? '' : '. A proxy that drops the header would look the same';
        return `${HEADER.version}: ${decoded.versionHeader} got ${describeReply(decoded)}${doubt}`;
      },
      HEADER.version,
    );
  },
};

const nameVersions: Rule = {
  id: 'negotiation/name-versions',
  level: 'advice',
  blame: 'server',
  revisions: [FIRST_MODERN],
  spec: specLink(FIRST_MODERN, 'basic/versioning#backward-compatibility-with-initialization-based-versions'),
  summary: 'This modern-only server turns legacy clients away without saying which version it needs.',
  expected: 'The error for initialize names the supported versions. It is the only clue that a legacy client can show.',
  fix: 'Answer initialize with error -32022, with the supported versions in data.supported and in the message.',
  judge: (trace) => {
    const isModernOnly = acceptedProposals(trace).length === 0 && trace.some(isModernResult);
    return judgeEach(isModernOnly ? proposals(trace) : [], 'No modern-only server was sent initialize.', (decoded) =>
      decoded.exchange.reply?.body.match(/\d{4}-\d\d-\d\d/g)?.some((found) => laneOfVersion(found) === 'modern')
        ? undefined
        : `initialize got ${describeReply(decoded)}`,
    );
  },
};

export const NEGOTIATION_RULES = [inventedVersion, echo, counterOffer, newerOffer, versionHeader, nameVersions];
