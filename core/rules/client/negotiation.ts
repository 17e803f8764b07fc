import { EARLY_DRAFT, isRevision, LEGACY_REVISIONS, laneOfVersion, specLink } from '../../protocol.ts';
import { explainingNothing } from '../../rule.ts';
import {
  afterHandshake,
  type ClientRule,
  isDelete,
  isOver,
  type Judged,
  provenVersions,
  reacting,
  verdictOf,
} from './shared.ts';

const SPEC = specLink('2025-11-25', 'basic/lifecycle#version-negotiation');

/** Without the client's own list, only a version that no handshake has is known to be unsupported. */
function isUnsupported(selected: string, clientVersions: readonly string[] | undefined): boolean {
  if (clientVersions) return !clientVersions.includes(selected);
  return selected !== EARLY_DRAFT && !(isRevision(selected) && laneOfVersion(selected) === 'legacy');
}

export const wentOnUnsupported: ClientRule = {
  id: 'client/went-on-unsupported',
  level: 'hazard',
  blame: 'client',
  revisions: LEGACY_REVISIONS,
  spec: SPEC,
  summary: 'The client goes on after the server selected a version that it does not support.',
  expected: 'A client that does not support the selected version disconnects, and sends nothing more.',
  fix: 'Check protocolVersion in the initialize result before sending anything else, and report both versions to the user.',
  judge(trace, { clientVersions } = {}) {
    const judged = reacting(trace).flatMap(({ turns, handshake }): Judged[] => {
      const isBad = ({ proposed, selected }: NonNullable<typeof handshake>): boolean =>
        selected !== undefined && selected !== proposed && isUnsupported(selected, clientVersions);
      const faults = turns
        .filter(({ decoded, under }) => under.length > 0 && under.every(isBad) && !isDelete(decoded))
        .map(({ decoded, under }): Judged => {
          const label = decoded.method ?? decoded.exchange.request.method;
          return [decoded, `It sent ${label} after the server selected ${under[0]?.selected}`];
        });
      return handshake && isBad(handshake) ? [[handshake.decoded, undefined], ...faults] : faults;
    });
    return verdictOf(judged, 'No server selected a version that the client is known not to support.');
  },
};

export const refusedCounterOffer: ClientRule = {
  id: 'client/refused-counter-offer',
  level: 'hazard',
  blame: 'client',
  revisions: LEGACY_REVISIONS,
  spec: SPEC,
  summary: 'The client takes a counter-offer for an incompatibility. The server was right.',
  expected: 'A client goes on with any version that it supports, whether or not it proposed it.',
  fix: 'Look the selected version up in the list of supported versions, instead of comparing it with the proposal.',
  judge(trace, known = {}) {
    const judged = reacting(trace).flatMap((conversation): Judged[] => {
      const { decoded, proposed, selected } = conversation.handshake ?? {};
      if (!decoded || !proposed || !selected || selected === proposed || !conversation.isExact) return [];
      if (!(known.clientVersions ?? provenVersions(trace, conversation)).includes(selected)) return [];
      if (afterHandshake(conversation).length > 0) return [[decoded, undefined]];
      const fault = `It proposed ${proposed}, was offered ${selected}, which it supports, and went no further`;
      return isOver(trace, conversation, known) ? [[decoded, fault]] : [];
    });
    return explainingNothing(
      verdictOf(judged, 'No counter-offer names a version that the client is known to support.'),
    );
  },
};
