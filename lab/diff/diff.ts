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
import { CONFORMANCE, LEGACY_LANE, SERVER_VERSION } from './rules.ts';

/** The subjects are builds, not fleets, so the probe's census is cut to the least that its rules can compare. */
const SAMPLES = 2;
const MOST_NAMED = 5;
/** These come from what stands in front of a build, or from credentials that suit only the other. */
const OBSTACLES = [401, 403, 429, 502, 503, 504];
const SAME_ENDPOINT = 'Both URLs are the same endpoint, so no new build was compared.';

export interface DiffOptions {
  /** Places in a reply that may differ, such as `result.serverInfo.version`. */
  ignored?: readonly string[] | undefined;
  conformance?: boolean | undefined;
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

async function probed(target: Target, side: string, { timeoutMs, signal }: DiffOptions): Promise<ProbeResult> {
  const { result } = await probe(target, { samples: SAMPLES, timeoutMs, signal });
  // A new build that fails where the old one works, as when it has lost the named tool, can still be compared.
  const mayGoOn = side === 'new' && result.era !== 'unknown';
  if (result.couldNotTell !== undefined && !mayGoOn)
    throw new CouldNotTell(`The ${side} build: ${result.couldNotTell}`);
  if (side === 'old' && result.transport !== 'streamable-http') {
    throw new CouldNotTell('The old build speaks only HTTP+SSE, and diff compares Streamable HTTP.');
  }
  return result;
}

/** For a URL that was typed without a path, the probe has found the endpoint. */
function asProbed(target: Target, probed: ProbeResult): Target {
  const url = new URL(target.url);
  if (url.pathname === '/') url.pathname = new URL(probed.target).pathname;
  return { ...target, url: url.href };
}

/** Where a build's requests ended up after any redirect, however its URL was spelled. */
function endpointOf(trace: readonly Exchange[]): string {
  const { origin, pathname, search } = new URL(trace.at(-1)?.request.url ?? '');
  return origin.replace(/\/\/(localhost|0\.0\.0\.0)\b/, '//127.0.0.1') + pathname.replace(/\/$/, '') + search;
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
  const fix = differences.every(({ where }) => where === SERVER_VERSION)
    ? `Only the server's version differs. If that is meant, add --ignore ${SERVER_VERSION}`
    : undefined;
  return [findingOf(LEGACY_LANE, { actual, fix, exchanges, field: differences[0]?.where })];
}

function conformanceFinding(conformance: DiffDocument['conformance']): Finding[] {
  if (conformance === undefined || 'notRun' in conformance || conformance.broke.length === 0) return [];
  const actual = `${conformance.broke.length} broke, among them ${conformance.broke.slice(0, MOST_NAMED).join('; ')}.`;
  return [findingOf(CONFORMANCE, { actual, exchanges: [] })];
}

/** Compares two builds. Its findings are what the new one made worse; a fault that both have is no difference. */
export async function diff(
  oldAsTyped: Target,
  freshAsTyped: Target,
  options: DiffOptions = {},
): Promise<{ result: DiffDocument; trace: () => Exchange[] }> {
  const { ignored = [], signal } = options;
  const probes = [probed(oldAsTyped, 'old', options), probed(freshAsTyped, 'new', options)] as const;
  await Promise.allSettled(probes);
  const [before, after] = [await probes[0], await probes[1]];
  const [old, fresh] = [asProbed(oldAsTyped, before), asProbed(freshAsTyped, after)];

  const redactor = new Redactor(old, fresh);
  const wires = { old: openHttpWire(old, options), new: openHttpWire(fresh, options) };
  const lane = await compareLegacyLane({ wires, redactor, call: old.call, ignored, signal }).finally(() =>
    Promise.all([wires.old.close(), wires.new.close()]),
  );
  const doubt = after.couldNotTell && `The new build: ${after.couldNotTell}`;
  if (doubt && lane.changed.some(({ fresh }) => OBSTACLES.includes(fresh.reply?.status ?? 0)))
    throw new CouldNotTell(doubt);
  const conformance = options.conformance
    ? await (await import('./conformance.ts')).conformanceFlips(old, fresh, signal)
    : undefined;

  const rules = ruleFlips(before, after);
  const worse = after.findings.filter(({ rule }) => rules.broke.includes(rule) || rules.appeared.includes(rule));
  const notRun = conformance && 'notRun' in conformance ? redactor.text(conformance.notRun) : undefined;
  const traces = [wires.old.trace, wires.new.trace];
  const isSameUrl = endpointOf(wires.old.trace) === endpointOf(wires.new.trace);
  const buildOf = ({ target, era, versions }: ProbeResult): DiffDocument['old'] => ({ url: target, era, versions });
  const result: DiffDocument = {
    format: 1,
    kind: 'diff',
    old: buildOf(before),
    new: buildOf(after),
    isSameUrl,
    couldNotTell: isSameUrl ? SAME_ENDPOINT : (doubt ?? lane.couldNotTell),
    comparisons: lane.comparisons,
    masked: lane.masked,
    control: lane.control,
    rules,
    conformance: notRun === undefined ? conformance : { notRun },
    findings: isSameUrl ? [] : [...laneFinding(lane, traces, redactor), ...worse, ...conformanceFinding(conformance)],
    untested: [...(notRun === undefined ? [] : [{ rule: CONFORMANCE.id, reason: notRun }]), ...after.untested],
  };
  return { result, trace: () => redactor.trace(traces.flat()) };
}
