import { decodeTrace } from '../../core/decode.ts';
import { judge } from '../../core/judge.ts';
import type { Finding } from '../../core/results/finding.ts';
import type { Cell, Outcome } from '../../core/results/run.ts';
import { groupBy } from '../../core/views.ts';
import { isOverloaded } from '../../system/overload.ts';
import type { LabDeployment } from '../lab.ts';
import type { MatrixClient } from './clients.ts';
import type { MatrixContext } from './context.ts';
import { excerptOf } from './excerpt.ts';
import type { Recorded } from './journeys.ts';
import { corroborated, type Observation, observe, onlyTimedOut, tally, type Walked } from './observe.ts';
import type { Prediction } from './predict.ts';

const LOSSES: readonly Outcome[] = ['degraded', 'intermittent', 'broken'];

export interface PlannedCell {
  client: MatrixClient;
  deployment: LabDeployment;
  prediction: Prediction;
  /** The deployment's servers, as known deviations name them. */
  subjects: string[];
  /** It includes a `url` server, behind which anything may stand. */
  isRemote: boolean;
  /** The features to report on. */
  features: readonly string[];
}

export const idOf = (client: string, deployment: string): string => `${client}/${deployment}`;

export function unrunCell(planned: PlannedCell, reason: string, { command }: MatrixContext): Cell {
  const [client, deployment] = [planned.client.summary.name, planned.deployment.name];
  const { expected, chance } = planned.prediction;
  // The cell's own folder, so that repeating it leaves the whole run's results in place.
  const repeat = `${command} --only ${idOf(client, deployment)} --out results/repeat`;
  const verdict = { outcome: 'not-run', asExpected: true, fails: false, expected, chance } as const;
  return { client, deployment, ...verdict, ...tally([], []), reason, findings: [], repeat };
}

/** A call ran anyway if its journey failed at the call, yet the server counted it or answered with a result. */
function ranAnyway({ journey, trace }: Walked, executions: number | undefined): boolean {
  if (journey.steps.call?.ok !== false) return false;
  if (executions !== undefined) return executions > 0;
  return trace.some(({ method, result }) => method === 'tools/call' && result !== undefined && !result.isError);
}

function unlessStarved(seen: Observation, walked: readonly Walked[], { expected }: Prediction): Observation {
  if (!isOverloaded() || expected.outcomes.includes(seen.outcome) || !onlyTimedOut(walked)) return seen;
  const reason = 'Journeys timed out while this machine was overloaded. Run again, or raise --timeout.';
  return { ...seen, outcome: 'not-run', reason };
}

/** Turns a cell's journeys into its verdict. `executions` counts the calls that ran, by token, where servers tell. */
export function judgeCell(
  planned: PlannedCell,
  recorded: readonly Recorded[],
  executions: ReadonlyMap<string, number> | undefined,
  context: MatrixContext,
): Cell {
  const { redactor, ledger, deviations } = context;
  const { client, deployment, prediction } = planned;
  const id = idOf(client.summary.name, deployment.name);
  const trace = redactor.trace(recorded.flatMap((each) => each.trace).sort((a, b) => a.startedAt - b.startedAt));
  const decoded = decodeTrace(trace);
  const conversations = groupBy(decoded, ({ exchange }) => exchange.conversation);
  const walked = recorded.map((each): Walked => {
    const own = conversations.get(each.token) ?? [];
    return { ...each, journey: corroborated(each.journey, own), trace: own };
  });
  const seen = observe(walked, prediction.bestLane, (text) => redactor.text(text));
  const { outcome, example, ...observed } = unlessStarved(seen, walked, prediction);
  const cell: Cell = {
    ...unrunCell(planned, '', context),
    ...tally(walked, planned.features),
    outcome,
    reason: observed.reason,
    ranAnyway:
      walked.filter((each) => ranAnyway(each, executions && (executions.get(each.token) ?? 0))).length || undefined,
    journey: example && ledger.journeys.push(excerptOf(example.trace, outcome !== 'works')) - 1,
    har: ledger.saveTrace(`cells/${deployment.name}/${client.summary.name}`, trace),
  };
  if (outcome === 'not-run') {
    ledger.obstacles.add(`${id}: ${observed.reason}`);
    return cell;
  }

  const judgement = judge(decoded);
  const rules = judgement.findings.map(({ rule }) => rule);
  const known = deviations.explain({ place: id, subjects: [client.summary.name, ...planned.subjects], rules, outcome });
  const { outcomes, version } = prediction.expected;
  const isVersionRight = version === undefined || outcome !== 'works' || cell.version === version;
  const isPredicted = outcomes.length === 0 || (outcomes.includes(outcome) && isVersionRight);
  const deviation = isPredicted ? undefined : known.find((entry) => entry.outcome === outcome);
  const asExpected = isPredicted || deviation !== undefined;
  const fails = !asExpected || (LOSSES.includes(outcome) && !deployment.specimen && deviation === undefined);
  // The built-in clients' own habits are the gauntlet's business, and nothing that a lab's owner could mend.
  const counts = ({ rule, level, blame }: Finding): boolean =>
    (fails || !deployment.specimen) &&
    level !== 'advice' &&
    (blame !== 'client' || client.own !== undefined) &&
    !known.some((entry) => entry.rule === rule);
  const basis = `${prediction.expected.basis} But ${deviation?.sdk} departs from the spec: ${deviation?.reason}`;
  return {
    ...cell,
    asExpected,
    fails,
    expected: deviation ? { outcomes: [outcome], basis, deviation: deviation.id } : prediction.expected,
    chance: prediction.chance || planned.isRemote || outcome === 'intermittent',
    findings: ledger.record(
      judgement,
      ({ blame }) => (blame === 'client' ? client.summary.name : deployment.name),
      counts,
    ),
  };
}
