import { check } from 'k6';
import exec from 'k6/execution';
import { Counter, Rate, Trend } from 'k6/metrics';
import type { Exchange } from '../../core/exchange.ts';
import { ERAS, type Era } from '../../core/protocol.ts';
import { exchangeOf, type Sent } from './http.ts';
import { type Fact, METRIC, type ScenarioRecord } from './records.ts';
import { settings } from './settings.ts';

const SAMPLES_PER_KIND = 2;
const SAMPLING_VUS = 20;
const FIRST_JOURNEYS = 30;
const MOST_KINDS = 40;
const MOST_BODY_CHARACTERS = 500_000;

export const metrics = {
  failed: new Rate(METRIC.failed),
  latency: new Trend(METRIC.latency, true),
  journeys: new Counter(METRIC.journeys),
  firstResult: Object.fromEntries(ERAS.map((era) => [era, new Trend(METRIC.firstResult(era), true)])) as Record<
    Era,
    Trend
  >,
};

export function record(entry: ScenarioRecord): void {
  if (settings.isRecording) console.log(JSON.stringify(entry));
}

const counters = new Map<string, () => void>();

/** Gives the function that counts a fact, as a k6 check. The name has to tell it from every other fact. */
export function counter(name: string, isGood: boolean, fact: Fact): () => void {
  const known = counters.get(name);
  if (known !== undefined) return known;
  // k6 keeps "::" for the paths of groups.
  const label = name.replace(/:{2,}/g, ':');
  const checks = { [label]: isGood };
  const count = (): void => void check<null>(null, checks as never);
  record({ type: 'fact', name: label, fact });
  counters.set(name, count);
  return count;
}

const sampled = new Map<string, number>();

function bounded(exchange: Exchange): Exchange {
  const { reply } = exchange;
  if (reply === undefined || reply.body.length <= MOST_BODY_CHARACTERS) return exchange;
  return { ...exchange, reply: { ...reply, body: reply.body.slice(0, 2000), ending: 'too-large' } };
}

/** Successes are alike on every VU, so once the run is under way only a few VUs hand theirs back. */
export function samplesSuccess(): boolean {
  return exec.vu.idInTest <= SAMPLING_VUS || exec.scenario.iterationInTest < FIRST_JOURNEYS;
}

/** Hands back the first few conversations of each kind, for the rules to judge. */
export function sample(kind: string, conversation: readonly Sent[]): void {
  const taken = sampled.get(kind) ?? 0;
  if (!settings.isRecording || taken === SAMPLES_PER_KIND || (taken === 0 && sampled.size === MOST_KINDS)) return;
  sampled.set(kind, taken + 1);
  record({ type: 'sample', kind, exchanges: conversation.map(exchangeOf).map(bounded) });
}

/** Ends the test before any load, with k6's exit code 108. */
export function stop(reason: string, { isInapplicable = false } = {}): never {
  record({ type: 'stopped', reason, isInapplicable });
  return exec.test.abort(reason) as never;
}
