import { toHar } from '../../core/capture/har.ts';
import { TOOL } from '../../core/catalogue.ts';
import { CouldNotTell } from '../../core/errors.ts';
import { findingOf } from '../../core/judge.ts';
import type { Finding } from '../../core/results/finding.ts';
import type { Measured, Measurement, ScenarioName } from '../../core/results/load.ts';
import { startBalancer } from '../../lb/balancer.ts';
import { findProgram, missingProgram } from '../../system/programs.ts';
import { hasCatalogue, type Lab, type LabDeployment, redactorOf } from '../lab.ts';
import type { Entrance } from '../launch/launcher.ts';
import type { Stage, StageContext, StageResult } from '../stages/stage.ts';
import { CONTROL_PASSED } from './findings.ts';
import { k6Version, type Pace } from './k6.ts';
import { type Job, measure, type Outcome } from './measure.ts';
import { defaultPlan, isRemote, type LoadEntry } from './plan.ts';

/** A lab that does not list its load starts no more scenarios after this long. */
const BUDGET_MS = 40_000;
const OUT_OF_TIME = { notRun: 'The stage ran out of time. List what to run under "load" in the lab file.' };
const NOT_ASKED =
  'A server with a "url" may be production. To load it, list it under "load" in the lab file, or pass --stages load.';
/** Journeys a second, which comes to a few hundred requests in each scenario. */
const RATES: Record<ScenarioName, number> = { headers: 60, handshake: 120, affinity: 20, mixed: 60, state: 80 };
const LOCAL: Pace = { seconds: 1, vus: 20 };
/** A server that the lab did not start gets the gentle rates of `mcp-lab load`. */
const REMOTE: Pace = { seconds: 3 };

/** What each scenario calls on a server that has the lab's catalogue. One region needs Base64, and one does not. */
export function catalogueCalls(scenario: ScenarioName): Pick<Job, 'calls' | 'change'> {
  if (scenario === 'state') {
    return { calls: [{ tool: TOOL.elicitation, arguments: {} }], change: { tool: TOOL.listChanged, arguments: {} } };
  }
  return { calls: ['eu-west', 'Zürich'].map((region) => ({ tool: TOOL.echo, arguments: { text: 'load', region } })) };
}

function deploymentNamed({ deployments }: Lab, wanted: string): LabDeployment {
  return deployments.find(({ name }) => name === wanted) as LabDeployment;
}

/** Lends the deployment on replicas of its own, so that the rest of the run keeps theirs as they are. */
async function withOwnReplicas<T>(
  { launcher, balancer, signal, lab }: StageContext,
  { name, routing, replicas }: LabDeployment,
  env: Record<string, string>,
  use: (entrance: Entrance) => Promise<T>,
): Promise<T> {
  const servers = [...new Set(replicas.map(({ server }) => server))];
  const notRun = servers.map(launcher.whyNot).find(Boolean);
  if (notRun) return use({ notRun });
  const instances = (await Promise.all(servers.map((server) => launcher.start(server, { env })))).flat();
  try {
    const front = await startBalancer(launcher.attached ? 'embedded' : balancer, [{ name, routing, instances }], {
      signal,
    });
    const url = front.urls.get(name);
    const headers = servers.flatMap((server) =>
      lab.servers.get(server)?.url ? [] : (lab.servers.get(server)?.headers ?? []),
    );
    const outcome = await use(url ? { url, headers } : { notRun: front.unsupported.get(name) ?? '' }).finally(
      front.close,
    );
    if (front.death !== undefined) throw new CouldNotTell(front.death);
    return outcome;
  } finally {
    await Promise.all(instances.map((instance) => instance.stop()));
  }
}

/**
 * On a busy machine a second may start too few journeys for a control to trip. The catalogue's tools are quick, so a
 * fixed number of journeys can then be walked instead.
 */
async function measureEnough(job: Job): Promise<Outcome> {
  const journeys = RATES[job.scenario] / 2;
  const paced = await measure(job).catch((error) =>
    error instanceof CouldNotTell ? undefined : Promise.reject(error),
  );
  if (paced && 'skipped' in paced) return paced;
  const walked = paced?.measurement.clients.reduce((sum, { succeeded }) => sum + succeeded.of, 0) ?? 0;
  return paced && walked >= journeys ? paced : measure({ ...job, journeys });
}

async function measureAt(
  context: StageContext,
  entry: LoadEntry,
  deployment: LabDeployment,
  entrance: Entrance,
): Promise<Outcome> {
  if ('notRun' in entrance) return { skipped: entrance.notRun };
  const { lab, signal } = context;
  const { scenario } = entry;
  const servers = deployment.replicas.flatMap(({ server }) => lab.servers.get(server) ?? []);
  const isGentle = isRemote(lab, deployment);
  const isCatalogue = servers.every(hasCatalogue);
  try {
    return await (isCatalogue && !isGentle ? measureEnough : measure)({
      scenario,
      name: entry.env ? `${deployment.name} (own replicas)` : deployment.name,
      target: { ...entrance, call: lab.call },
      ...(isGentle ? REMOTE : { ...LOCAL, rate: RATES[scenario] }),
      ...(isCatalogue && catalogueCalls(scenario)),
      isDirect: deployment.direct && !isGentle,
      redactor: redactorOf(lab),
      signal,
    });
  } catch (error) {
    // What was asked for by name has to run. The matrix has already reported on the rest.
    if (!(error instanceof CouldNotTell) || signal.aborted) throw error;
    if (lab.load !== undefined || context.isNamed)
      throw new CouldNotTell(`Load, ${scenario} on ${deployment.name}: ${error.message}`);
    return { skipped: `Could not tell. ${error.message}` };
  }
}

/** Applies an entry's expectation, and gives the findings that count against the run. */
export function expecting(measured: Measurement, trips: readonly string[] | undefined): [Measurement, Finding[]] {
  const where = `${measured.scenario} on ${measured.target}`;
  const faults = measured.findings.filter(({ level }) => level !== 'advice');
  if (trips === undefined)
    return [measured, faults.map((finding) => ({ ...finding, actual: `In ${where}: ${finding.actual}` }))];
  const missed = trips.filter((id) => !faults.some(({ rule }) => rule === id));
  const actual = `${where} did not trip ${missed.join(' or ')}.`;
  const findings = missed.length > 0 ? [findingOf(CONTROL_PASSED, { actual, exchanges: [] })] : [];
  return [{ ...measured, role: 'faulty', asExpected: missed.length === 0 }, findings];
}

interface Report {
  measurement?: Measurement;
  skipped?: Measured['skipped'][number];
  findings: Finding[];
}

async function runEntry(context: StageContext, entry: LoadEntry, shared: Entrance, position: number): Promise<Report> {
  const { lab, launcher, balancer, save } = context;
  const { scenario, env, trips } = entry;
  const deployment = deploymentNamed(lab, entry.deployment);
  const use = (entrance: Entrance): Promise<Outcome> => measureAt(context, entry, deployment, entrance);
  const outcome = await (env ? withOwnReplicas(context, deployment, env, use) : use(shared));
  if ('skipped' in outcome) {
    const reason = outcome.skipped;
    const findings =
      trips && outcome.isInapplicable ? [findingOf(CONTROL_PASSED, { actual: reason, exchanges: [] })] : [];
    return { skipped: { scenario, target: deployment.name, reason }, findings };
  }
  if (!outcome.measurement.passed)
    save(`traces/load/${position}-${scenario}-${deployment.name}.har`, toHar(outcome.trace));
  const front = deployment.direct && !env ? undefined : env && launcher.attached ? 'embedded' : balancer;
  const about = entry.about ?? deployment.about;
  const [measurement, findings] = expecting({ ...outcome.measurement, about, balancer: front }, trips);
  return { measurement, findings };
}

const notRun = (reason: string): StageResult => ({ section: { load: { status: 'not-run', reason } }, findings: [] });

export const loadStage: Stage = async (context) => {
  const { lab, launcher, isNamed, progress } = context;
  const wanted = lab.load ?? defaultPlan(lab);
  const isSpared = ({ deployment }: LoadEntry): boolean =>
    !isNamed && lab.load === undefined && isRemote(lab, deploymentNamed(lab, deployment));
  const plan = wanted.filter((entry) => !isSpared(entry));
  const spared = wanted
    .filter(isSpared)
    .map(({ scenario, deployment }) => ({ scenario, target: deployment, reason: NOT_ASKED }));
  if (plan.length === 0) return notRun(spared.length > 0 ? NOT_ASKED : 'The lab file has nothing to load.');
  if (findProgram('k6') === undefined) return notRun(missingProgram('k6'));
  const k6 = await k6Version();
  const entrances = await launcher.expose(
    lab.deployments.filter(({ name }) => plan.some(({ env, deployment }) => !env && deployment === name)),
  );
  const deadline = lab.load === undefined ? Date.now() + BUDGET_MS : Infinity;
  const reports: Report[] = [];
  for (const [at, entry] of plan.entries()) {
    const entrance = Date.now() > deadline ? OUT_OF_TIME : (entrances.get(entry.deployment) as Entrance);
    reports.push(await runEntry(context, entry, entrance, at + 1));
    progress(at + 1, plan.length);
  }
  const measurements = reports.flatMap(({ measurement }) => measurement ?? []);
  const skipped = [...reports.flatMap((report) => report.skipped ?? []), ...spared];
  // Each scenario that meets a deployment's fault finds it again.
  const faults = reports.flatMap(({ findings }, at) =>
    findings.map((finding) => ({ finding, key: `${plan[at]?.deployment} ${finding.rule}` })),
  );
  const findings = faults
    .filter(({ key }, at) => faults.findIndex((other) => other.key === key) === at)
    .map(({ finding }) => finding);
  return { section: { load: { status: 'ran', k6, measurements, skipped } }, findings, versions: { k6 } };
};
