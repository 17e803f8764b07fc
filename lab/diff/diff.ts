import { probe } from '../../clients/probe/probe.ts';
import { openHttpWire } from '../../clients/wire/http.ts';
import { Redactor } from '../../core/capture/redact.ts';
import { decodeExchange } from '../../core/decode.ts';
import { ruleFlips } from '../../core/diff/flips.ts';
import { CouldNotTell } from '../../core/errors.ts';
import type { Exchange } from '../../core/exchange.ts';
import { findingOf } from '../../core/judge.ts';
import type { DiffDocument } from '../../core/results/diff.ts';
import type { Finding } from '../../core/results/finding.ts';
import type { ProbeResult } from '../../core/results/probe.ts';
import type { Target } from '../../core/target.ts';
import { compareLegacyLane, type LaneComparison } from './legacy-lane.ts';
import { CONFORMANCE, LEGACY_LANE } from './rules.ts';

/** The subjects are builds, not fleets, so the probe's census is cut to the least that its rules can compare. */
const SAMPLES = 2;
const MOST_NAMED = 5;

export interface DiffOptions {
  /** Places in a reply that may differ, such as `result.serverInfo.version`. */
  ignored?: readonly string[] | undefined;
  conformance?: boolean | undefined;
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

async function probed(target: Target, side: string, { timeoutMs, signal }: DiffOptions): Promise<ProbeResult> {
  const { result } = await probe(target, { samples: SAMPLES, timeoutMs, signal });
  if (result.couldNotTell !== undefined) throw new CouldNotTell(`The ${side} build: ${result.couldNotTell}`);
  if (side === 'old' && result.transport !== 'streamable-http') {
    throw new CouldNotTell('The old build speaks only HTTP+SSE, and diff compares Streamable HTTP.');
  }
  return result;
}

function laneFinding({ changed, comparisons }: LaneComparison, traces: Exchange[][], redactor: Redactor): Finding[] {
  const [first] = changed;
  if (first === undefined) return [];
  const differences = comparisons.flatMap((comparison) => comparison.differences);
  const places = [...new Set(differences.map(({ where, change }) => `${where} (${change})`))];
  const more = places.length > MOST_NAMED ? ` and ${places.length - MOST_NAMED} more` : '';
  const exchanges = [first.fresh, first.olds[0] as Exchange].map((exchange) =>
    decodeExchange(redactor.exchange(exchange), traces.flat().indexOf(exchange)),
  );
  const actual = `${changed.length} of ${comparisons.length} exchanges differ, in ${places.slice(0, MOST_NAMED).join(', ')}${more}.`;
  return [findingOf(LEGACY_LANE, { actual, exchanges, field: differences[0]?.where })];
}

function conformanceFinding(conformance: DiffDocument['conformance']): Finding[] {
  if (conformance === undefined || 'notRun' in conformance || conformance.broke.length === 0) return [];
  const actual = `${conformance.broke.length} broke, among them ${conformance.broke.slice(0, MOST_NAMED).join('; ')}.`;
  return [findingOf(CONFORMANCE, { actual, exchanges: [] })];
}

/** Compares two builds. Its findings are what the new one made worse; a fault that both have is no difference. */
export async function diff(
  old: Target,
  fresh: Target,
  options: DiffOptions = {},
): Promise<{ result: DiffDocument; trace: () => Exchange[] }> {
  const { ignored = [], signal } = options;
  const probes = [probed(old, 'old', options), probed(fresh, 'new', options)] as const;
  await Promise.allSettled(probes);
  const [before, after] = [await probes[0], await probes[1]];

  const redactor = new Redactor(old, fresh);
  const wires = { old: openHttpWire(old, options), new: openHttpWire(fresh, options) };
  const lane = await compareLegacyLane({ wires, redactor, call: old.call, ignored }).finally(() =>
    Promise.all([wires.old.close(), wires.new.close()]),
  );
  const conformance = options.conformance
    ? await (await import('./conformance.ts')).conformanceFlips(old, fresh, signal)
    : undefined;

  const rules = ruleFlips(before, after);
  const worse = after.findings.filter(({ rule }) => rules.broke.includes(rule) || rules.appeared.includes(rule));
  const notRun = conformance && 'notRun' in conformance ? redactor.text(conformance.notRun) : undefined;
  const traces = [wires.old.trace, wires.new.trace];
  const buildOf = ({ target, era, versions }: ProbeResult): DiffDocument['old'] => ({ url: target, era, versions });
  const result: DiffDocument = {
    format: 1,
    kind: 'diff',
    old: buildOf(before),
    new: buildOf(after),
    isSameUrl: new URL(old.url).href === new URL(fresh.url).href,
    comparisons: lane.comparisons,
    masked: lane.masked,
    control: lane.control,
    rules,
    conformance: notRun === undefined ? conformance : { notRun },
    findings: [...laneFinding(lane, traces, redactor), ...worse, ...conformanceFinding(conformance)],
    untested: [...(notRun === undefined ? [] : [{ rule: CONFORMANCE.id, reason: notRun }]), ...after.untested],
  };
  return { result, trace: () => redactor.trace(traces.flat()) };
}
