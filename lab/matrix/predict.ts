import { FEATURES, type Feature } from '../../core/catalogue.ts';
import { HEADER, type Lane } from '../../core/protocol.ts';
import type { Cell, Outcome } from '../../core/results/run.ts';
import type { Fault } from '../../lb/routing.ts';
import { type Ending, endingsOf, type Fleet, harms } from './endings.ts';
import { type ClientProfile, speaks } from './profile.ts';

export interface Prediction {
  expected: Cell['expected'];
  /** Journeys can end in different ways, so a short sample may miss one. */
  chance: boolean;
  /** Those that every instance the client can be served by offers. */
  features: Feature[];
  /** The newest lane that the client and some instance both speak. */
  bestLane: Lane;
}

type Served = Extract<Ending, { kind: 'served' }>;

const PARAM_HEADER = `${HEADER.paramPrefix}Region`;

/** Whether the spec says what follows from a fault. A mangled version header on the legacy lane is up to the server. */
function isForeseeable(fault: Fault): boolean {
  if (harms(fault, HEADER.version)) return fault.fault === 'drop';
  return [HEADER.method, HEADER.name, HEADER.session, PARAM_HEADER].some((header) => harms(fault, header));
}

function outcomesOf(endings: readonly Ending[], isDegraded: boolean): Outcome[] {
  const mishaps = endings.filter((ending) => ending.kind !== 'served');
  const success: Outcome = isDegraded ? 'degraded' : 'works';
  if (mishaps.length === 0) return [success];
  const ifSpared = mishaps.every(({ unsure }) => unsure) ? [success] : [];
  // Requests may fall into step with the balancer, so that no journey at all gets through.
  if (mishaps.length < endings.length) return [...ifSpared, 'intermittent', 'broken'];
  return [...ifSpared, mishaps.every(({ kind }) => kind === 'refused') ? 'refused' : 'broken'];
}

function basisOf(endings: readonly Ending[], loss: string | undefined): string {
  const mishaps = endings.filter((ending) => ending.kind !== 'served');
  const worst = mishaps.find(({ kind }) => kind === 'failed') ?? mishaps[0];
  if (worst === undefined) {
    const { lane } = endings[0] as Served;
    return loss ?? `Every request reaches an instance that can serve it on the ${lane} lane.`;
  }
  if (mishaps.length < endings.length) return `Some journeys fail, because ${worst.why}.`;
  return `${worst.kind === 'refused' ? 'Refused' : 'No journey succeeds'}, because ${worst.why}.`;
}

export function unpredictable(basis: string): Prediction {
  return { expected: { outcomes: [], basis }, chance: false, features: [], bestLane: 'legacy' };
}

/** What the spec says of a client against a fleet. It uses what each side declares, and never an earlier run. */
export function predict(client: ClientProfile, fleet: Fleet): Prediction {
  const endings = endingsOf(client, fleet);
  const served = endings.filter((ending) => ending.kind === 'served');
  const features = FEATURES.filter((feature) => served.length > 0 && served.every((s) => s.features.includes(feature)));
  const shareModern = speaks(client, 'modern') && fleet.members.some(({ profile }) => speaks(profile, 'modern'));
  const bestLane = shareModern ? 'modern' : 'legacy';
  const { faults } = fleet.routing;
  if (!faults.every(isForeseeable)) {
    return { ...unpredictable('The specification does not say what follows from this fault.'), features, bestLane };
  }

  const isDowngraded = served.some(({ lane }) => lane !== bestLane);
  const losesParam =
    features.includes('header-param') &&
    client.features.modern?.includes('header-param') &&
    faults.some((fault) => harms(fault, PARAM_HEADER));
  const loss = isDowngraded
    ? 'Discovery can reach a legacy instance, so the client falls back although the fleet speaks the modern era.'
    : losesParam
      ? `The path spoils ${PARAM_HEADER}, so the server must refuse a call that needs it.`
      : undefined;
  const outcomes = outcomesOf(endings, loss !== undefined);
  const versions = new Set(served.map(({ version }) => version));
  const isKnown = versions.size === 1 && served.length === endings.length && client.hasKnownVersions;
  return {
    expected: { outcomes, version: isKnown ? served[0]?.version : undefined, basis: basisOf(endings, loss) },
    chance: new Set(endings.map((ending) => (ending.kind === 'served' ? ending.lane : ending.kind))).size > 1,
    features,
    bestLane,
  };
}
