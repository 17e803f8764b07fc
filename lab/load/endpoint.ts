import { findEra } from '../../clients/probe/probe.ts';
import { openHttpWire } from '../../clients/wire/http.ts';
import { Redactor } from '../../core/capture/redact.ts';
import { CouldNotTell } from '../../core/errors.ts';
import type { Trace } from '../../core/exchange.ts';
import { modernRequest } from '../../core/requests.ts';
import type { Untested } from '../../core/results/finding.ts';
import type { LoadDocument, ScenarioName } from '../../core/results/load.ts';
import { SCENARIOS } from '../../core/scenarios.ts';
import type { Target } from '../../core/target.ts';
import { groupBy } from '../../core/views.ts';
import { toBase64 } from '../../system/base64.ts';
import { k6Version, type Pace } from './k6.ts';
import { measure, type Outcome } from './measure.ts';

export interface LoadOptions extends Pace {
  /** By default, all that apply. */
  scenarios?: readonly ScenarioName[] | undefined;
  signal?: AbortSignal | undefined;
  onStart?: (scenario: ScenarioName) => void;
}

type Measured = Exclude<Outcome, { skipped: string }>;

/** The first of each rule, as every scenario that meets a fault finds it again. */
function firstOfEachRule<T extends Pick<Untested, 'rule'>>(items: readonly T[]): T[] {
  return [...groupBy(items, ({ rule }) => rule).values()].flatMap((group) => group.slice(0, 1));
}

function verdictsOf(outcomes: readonly Measured[]): Pick<LoadDocument, 'findings' | 'untested' | 'passed'> {
  const all = outcomes.flatMap(({ measurement }) => measurement.findings);
  const findings = firstOfEachRule(
    all.toSorted((one, other) => Number(one.level === 'advice') - Number(other.level === 'advice')),
  );
  const failed = findings.map(({ rule }) => rule);
  const passed = [...new Set(outcomes.flatMap((outcome) => outcome.passed))].filter((rule) => !failed.includes(rule));
  const untested = firstOfEachRule(outcomes.flatMap(({ measurement }) => measurement.untested));
  return {
    findings,
    passed,
    untested: untested.filter(({ rule }) => !failed.includes(rule) && !passed.includes(rule)),
  };
}

/** k6 follows no redirect, so it is sent to where those on the endpoint's own origin lead. */
async function afterRedirects(target: Target, signal: AbortSignal | undefined): Promise<Target> {
  const wire = openHttpWire(target, { signal });
  const { exchange } = await wire.send(modernRequest(1, 'server/discover', { toBase64 })).finally(() => wire.close());
  const { username, password } = new URL(target.url);
  return { ...target, url: Object.assign(new URL(exchange.request.url), { username, password }).href };
}

/** Finds the endpoint's era, then runs the scenarios that apply to it, one after another. */
export async function loadEndpoint(
  target: Target,
  options: LoadOptions = {},
): Promise<{ document: LoadDocument; trace: Trace }> {
  const { scenarios = SCENARIOS, onStart, signal, ...pace } = options;
  const redactor = new Redactor(target);
  const url = redactor.url(target.url);
  const k6 = await k6Version();
  const found = await findEra(target, { signal, timeoutMs: pace.timeoutSeconds && pace.timeoutSeconds * 1000 });
  const outcomes: Measured[] = [];
  const skipped: LoadDocument['skipped'] = [];
  let couldNotTell =
    found.transport === 'http+sse'
      ? 'It speaks the deprecated HTTP+SSE transport, which k6 cannot.'
      : found.couldNotTell;

  try {
    if (couldNotTell !== undefined) throw new CouldNotTell(couldNotTell);
    const moved = await afterRedirects(target, signal);
    for (const scenario of scenarios) {
      onStart?.(scenario);
      const outcome = await measure({ ...pace, scenario, target: moved, name: url, redactor, signal });
      if ('skipped' in outcome) skipped.push({ scenario, target: url, reason: outcome.skipped });
      else outcomes.push(outcome);
    }
  } catch (error) {
    if (!(error instanceof CouldNotTell) || signal?.aborted) throw error;
    couldNotTell = error.message;
  }
  if (outcomes.length === 0) couldNotTell ??= 'No scenario applies to this endpoint.';

  const measurements = outcomes.map(({ measurement }) => measurement);
  const facts = { url, era: found.era, k6, measurements, skipped, couldNotTell };
  const trace = outcomes.flatMap((outcome) => outcome.trace);
  return { document: { format: 1, kind: 'load', ...verdictsOf(outcomes), ...facts }, trace };
}
