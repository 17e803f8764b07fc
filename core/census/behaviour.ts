import type { Decoded, DecodedTrace } from '../decoder.ts';
import { isMeant, refusalText } from '../endpoints.ts';
import { isSoundModern } from '../flaws.ts';
import { asObject, isObject, stringsIn } from '../jsonrpc.ts';
import { ERROR, isRevision, type Lane, laneOfVersion, MODERN_REVISIONS } from '../protocol.ts';
import { isConclusive } from '../replies.ts';
import { groupBy, selectedVersion, view, withMethod } from '../views.ts';
import { askedFor } from './comparing.ts';
import { isCrash, reachedFailing } from './failures.ts';

/** What an instance did with a sound opening request. It leaves out all that harms no client, such as its name. */
export interface Behaviour {
  decoded: Decoded;
  stance: 'serves' | 'other-era' | 'other-version' | 'fails';
  versions: string[];
  capabilities: string[];
  issuesSession: boolean;
}

export const OPENING: Record<Lane, string> = { legacy: 'initialize', modern: 'server/discover' };

const OFFERINGS = ['tools', 'prompts', 'resources'];

/**
 * Each capability and each feature of one that is switched on, such as `tools.listChanged`. A client with a session
 * stays with the instance that it asked, so it is harmed only where a whole kind of offering is missing.
 */
function capabilitiesOf({ result }: Decoded, issuesSession: boolean): string[] {
  return Object.entries(asObject(result?.capabilities) ?? {})
    .filter(([name, value]) => name !== 'experimental' && isObject(value))
    .flatMap(([name, value]) => [
      name,
      ...Object.entries(value as object).flatMap(([feature, isOn]) => (isOn ? `${name}.${feature}` : [])),
    ])
    .filter((name) => !issuesSession || OFFERINGS.includes(name))
    .sort();
}

function handshakeStance(decoded: Decoded): Behaviour['stance'] | undefined {
  const { result, error, answered } = decoded;
  if (result !== undefined) return 'serves';
  if (answered === 'modern' || error?.code === ERROR.methodNotFound) return 'other-era';
  const text = isConclusive(decoded) ? refusalText(decoded) : '';
  if (['_meta', ...MODERN_REVISIONS].some((sign) => text.includes(sign))) return 'other-era';
  return /protocol.?version/i.test(text) ? 'other-version' : undefined;
}

function discoveryStance({ result, error, answered }: Decoded): Behaviour['stance'] | undefined {
  if (answered === 'legacy') return 'other-era';
  if (result !== undefined) return 'serves';
  return error?.code === ERROR.unsupportedVersion ? 'other-version' : undefined;
}

function behaviourOf(decoded: Decoded, lane: Lane, failing: ReadonlySet<Decoded>): Behaviour[] {
  const stanceOf = lane === 'legacy' ? handshakeStance : discoveryStance;
  const isFailing = failing.has(decoded) || (isCrash(decoded) && decoded.status !== 200 && !decoded.answered);
  const stance = isFailing ? 'fails' : stanceOf(decoded);
  if (stance === undefined) return [];
  if (stance !== 'serves') return [{ decoded, stance, versions: [], capabilities: [], issuesSession: false }];
  const versions =
    lane === 'legacy'
      ? stringsIn([selectedVersion(decoded)])
      : stringsIn(decoded.result?.supportedVersions).filter((version) => laneOfVersion(version) === 'modern');
  const issuesSession = lane === 'legacy' && decoded.sessionIssued !== undefined;
  return [
    { decoded, stance, versions: versions.sort(), capabilities: capabilitiesOf(decoded, issuesSession), issuesSession },
  ];
}

function isSoundOpening(decoded: Decoded, lane: Lane): boolean {
  if (!isRevision(decoded.version) || laneOfVersion(decoded.version) !== lane) return false;
  if (lane === 'modern') return isSoundModern(decoded);
  return isMeant(decoded) && decoded.asked === 'legacy' && decoded.sessionSent === undefined;
}

function samplesOf(endpoint: DecodedTrace, lane: Lane): Behaviour[][] {
  const sampled = withMethod(endpoint, OPENING[lane])
    .filter((decoded) => isSoundOpening(decoded, lane))
    .flatMap((decoded) => behaviourOf(decoded, lane, reachedFailing(endpoint)));
  const samples = groupBy(sampled, ({ decoded }) => askedFor(decoded));
  return [...samples.values()].sort((one, other) => other.length - one.length);
}

/** For each lane, the answers to each distinct opening request, the largest sample first. */
export const samples = view(
  (endpoint): Record<Lane, Behaviour[][]> => ({
    legacy: samplesOf(endpoint, 'legacy'),
    modern: samplesOf(endpoint, 'modern'),
  }),
);

export function withStance(sample: readonly Behaviour[], wanted: Behaviour['stance']): Decoded[] {
  return sample.filter(({ stance }) => stance === wanted).map(({ decoded }) => decoded);
}

/** The replies on a lane that took this stance, to any opening request. */
export function openings(endpoint: DecodedTrace, lane: Lane, stance: Behaviour['stance']): Decoded[] {
  return withStance(samples(endpoint)[lane].flat(), stance);
}
