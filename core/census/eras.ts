import type { Decoded, DecodedTrace } from '../decoder.ts';
import { endpoints, instancesOf, isMeant, quotesOtherVersion, refusalText } from '../endpoints.ts';
import { isSoundModern } from '../flaws.ts';
import { ERROR, type Lane } from '../protocol.ts';
import { handshakes, isAccepted, selectedVersion, shows, view } from '../views.ts';
import { type Behaviour, openings, samples, withStance } from './behaviour.ts';

/** Sound requests on one lane, of which some were served and others reached an instance of the other era. */
export interface EraSplit {
  lane: Lane;
  served: Decoded[];
  refused: Decoded[];
  /** The answers to one opening request, where those show it. */
  sample?: Behaviour[];
}

/** Sound modern requests, discovery apart, that were turned away for what only a legacy server asks of them. */
export const legacyRefusals = view((endpoint): Decoded[] =>
  endpoint.filter(
    (decoded) =>
      decoded.answered === 'legacy' &&
      decoded.method !== 'server/discover' &&
      /session|not initiali[sz]ed|protocol.?version/i.test(refusalText(decoded)) &&
      !quotesOtherVersion(decoded) &&
      isSoundModern(decoded),
  ),
);

/** Whether the refusals come from instances of their own, or the same method is served at other times. */
function differByInstance(served: readonly Decoded[], refused: readonly Decoded[]): boolean {
  const [serving, methods] = [instancesOf(served), new Set(served.map(({ method }) => method))];
  return refused.some(({ exchange: { instance }, method }) =>
    instance === undefined ? methods.has(method) : serving.size > 0 && !serving.has(instance),
  );
}

function laterSplits(endpoint: DecodedTrace): EraSplit[] {
  const selected = new Set(handshakes(endpoint).map(selectedVersion));
  const isAgreed = (decoded: Decoded): boolean =>
    decoded.asked === 'legacy' &&
    decoded.method !== 'initialize' &&
    isMeant(decoded) &&
    shows(decoded, 'request-headers') &&
    (decoded.versionHeader === undefined ? selected.size > 0 : selected.has(decoded.versionHeader));
  const followUps = endpoint.filter(isAgreed);
  const splits: EraSplit[] = [
    {
      lane: 'modern',
      served: endpoint.filter((one) => one.answered === 'modern' && one.result !== undefined && isSoundModern(one)),
      refused: legacyRefusals(endpoint),
    },
    {
      lane: 'legacy',
      served: [...openings(endpoint, 'legacy', 'serves'), ...followUps.filter(isAccepted)],
      refused: followUps.filter((one) => one.error?.code === ERROR.unsupportedVersion && !quotesOtherVersion(one)),
    },
  ];
  return splits.filter(({ served, refused }) => differByInstance(served, refused));
}

/** At most one split for each lane: from the opening requests if they show one, else from the later requests. */
export const eraSplits = view((endpoint): EraSplit[] =>
  (['modern', 'legacy'] as const).flatMap((lane) => {
    const opening = samples(endpoint)
      [lane].map((sample) => ({
        lane,
        sample,
        served: withStance(sample, 'serves'),
        refused: withStance(sample, 'other-era'),
      }))
      .find(({ served, refused }) => served.length > 0 && refused.length > 0);
    return opening ?? laterSplits(endpoint).filter((split) => split.lane === lane);
  }),
);

/** Whether instances of different eras answer on one lane of one URL. */
export function hasMixedEras(trace: DecodedTrace): boolean {
  return endpoints(trace).some((endpoint) => eraSplits(endpoint).length > 0);
}
