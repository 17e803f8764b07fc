import { randomInt } from 'node:crypto';
import type { Plan } from '../../clients/subject.ts';
import { EXECUTIONS_PATH, FEATURES, type Feature } from '../../core/catalogue.ts';
import type { Cell } from '../../core/results/run.ts';
import { hasCatalogue, type LabDeployment, type LabServer } from '../lab.ts';
import type { Entrance } from '../launch/launcher.ts';
import { judgeCell, type PlannedCell, unrunCell } from './cell.ts';
import type { MatrixClient } from './clients.ts';
import type { MatrixContext } from './context.ts';
import type { Member } from './endings.ts';
import { type Itinerary, type Recorded, walkAll } from './journeys.ts';
import { predict, unpredictable } from './predict.ts';
import { sessionsAt } from './sessions.ts';
import type { Surveyed } from './survey.ts';

const JOURNEYS_IN_A_FLEET = 20;
const JOURNEYS_ALONE = 2;
/** The features cost three times as much as the rest of a journey. */
const JOURNEYS_WITH_FEATURES = 5;
/** An HTTP+SSE client waits for ever on a stream that will never name an endpoint. */
const ENDPOINT_WAIT_MS = 2000;

export interface Row {
  deployment: LabDeployment;
  clients: readonly MatrixClient[];
  /** Of each of its servers. */
  surveys: ReadonlyMap<string, Surveyed>;
}

function serversOf({ replicas }: LabDeployment, { lab }: MatrixContext): LabServer[] {
  return [...new Set(replicas.map(({ server }) => lab.servers.get(server) as LabServer))];
}

/** A tool is called only where every instance is known to have it. */
function planFor(servers: readonly LabServer[], { lab, rejectingCall }: MatrixContext): Plan {
  if (servers.every(hasCatalogue)) return { kind: 'catalogue', token: '', features: [] };
  const lacksTool = servers.some((server) => hasCatalogue(server) || rejectingCall.has(server.name));
  return { kind: 'user', call: lacksTool ? undefined : lab.call };
}

function planCells({ deployment, clients, surveys }: Row, plan: Plan, isRemote: boolean): PlannedCell[] {
  const members = deployment.replicas.map((replica) => ({ ...replica, profile: surveys.get(replica.server)?.profile }));
  const isKnown = members.every((member): member is Member => member.profile !== undefined);
  const calls = plan.kind === 'catalogue' || plan.call !== undefined;
  const subjects = [...new Set(members.map(({ server }) => surveys.get(server)?.subject ?? server))];
  return clients.map((client) => {
    const prediction = isKnown
      ? predict(client.profile, { routing: deployment.routing, members, calls })
      : unpredictable('The era of a server here is not known, or differs from one request to the next.');
    // Where journeys are lost, a feature that is lost too says nothing more, and costs a timeout.
    const triesFeatures = plan.kind === 'catalogue' && prediction.features.length > 0 && !prediction.chance;
    return { client, deployment, prediction, subjects, isRemote, features: triesFeatures ? FEATURES : [] };
  });
}

/** By chance, a round can show no failure at all, or nothing but refusals. More journeys settle it. */
function mayBeChance({ prediction, deployment }: PlannedCell, recorded: readonly Recorded[]): boolean {
  if (!prediction.chance) return false;
  if (recorded.every(({ journey }) => journey.steps.connect?.ok === false)) return true;
  // A specimen that is allowed to work passes whatever further rounds would show.
  const isSettled = deployment.specimen && prediction.expected.outcomes.includes('works');
  return !isSettled && recorded.every(({ journey }) => journey.succeeded);
}

function itineraryOf(
  cell: PlannedCell,
  plan: Plan,
  usual: Pick<Itinerary, 'prefix' | 'journeys' | 'timeoutMs'>,
): Itinerary {
  const { client, prediction, features } = cell;
  const awaitsInVain = client.profile.transport === 'http-sse' && prediction.expected.outcomes.at(-1) === 'refused';
  const featuresOf = (number: number): Feature[] =>
    features.length > 0 && number <= JOURNEYS_WITH_FEATURES ? prediction.features : [];
  return {
    client,
    prefix: usual.prefix,
    plan: (token, number) => (plan.kind === 'user' ? plan : { ...plan, token, features: featuresOf(number) }),
    journeys: client.notRun ? 0 : usual.journeys,
    timeoutMs: awaitsInVain ? ENDPOINT_WAIT_MS : usual.timeoutMs,
    mayTimeOut: awaitsInVain,
    needsMore: (recorded) => !client.notRun && mayBeChance(cell, recorded),
    recorded: [],
  };
}

async function executionsIn(row: Row, prefix: string, { launcher }: MatrixContext): Promise<Map<string, number>> {
  const counts = await Promise.all(
    row.deployment.replicas.map(async (replica) => {
      const url = new URL(`${EXECUTIONS_PATH}?prefix=${prefix}`, (await launcher.instance(replica)).url);
      return Object.entries<number>(await (await fetch(url, { signal: launcher.signal })).json());
    }),
  );
  return new Map(counts.flat());
}

/** Walks every client against one deployment, and judges each cell. */
export async function walkRow(row: Row, entrance: Entrance, context: MatrixContext): Promise<Cell[]> {
  const { launcher, seed, timeoutMs } = context;
  const servers = serversOf(row.deployment, context);
  const plan = planFor(servers, context);
  const isRemote = servers.some(({ url }) => url !== undefined);
  const planned = planCells(row, plan, isRemote);
  if ('notRun' in entrance) return planned.map((cell) => unrunCell(cell, entrance.notRun, context));

  const { length: replicas } = row.deployment.replicas;
  const journeys = isRemote || replicas > 1 ? Math.max(JOURNEYS_IN_A_FLEET, replicas) : JOURNEYS_ALONE;
  // Inside Compose the servers outlive a run, and so do their counts.
  const prefix = `j${randomInt(1_000_000)}-`;
  const itineraries = planned.map((cell, index) =>
    itineraryOf(cell, plan, { prefix: `${prefix}${index}-`, journeys, timeoutMs }),
  );
  const sessions = servers.every(hasCatalogue) && !isRemote ? undefined : sessionsAt(entrance);
  const walking = { target: entrance, isRemote, seed, signal: launcher.signal, onExchange: sessions?.note };
  await walkAll(itineraries, walking).finally(sessions?.end);

  const recorded = itineraries.flatMap((itinerary) => itinerary.recorded);
  const isCut = ({ trace }: Recorded): boolean =>
    trace.some(({ reply }) => reply === undefined || reply.status >= 500 || reply.ending === 'cut');
  if (recorded.some(isCut)) await launcher.checkAlive();
  const isCounted =
    servers.every(({ builtin }) => builtin) && recorded.some(({ journey }) => journey.steps.call?.ok === false);
  const executions = isCounted ? await executionsIn(row, prefix, context) : undefined;
  return planned.map((cell, index) =>
    cell.client.notRun
      ? unrunCell(cell, cell.client.notRun, context)
      : judgeCell(cell, itineraries[index]?.recorded ?? [], executions, context),
  );
}
