// k6 counts, and the rules explain: they judge a sample of its real conversations, as they would a probe's.
import { decodeTrace } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import type { Trace } from '../../core/exchange.ts';
import { findingOf, type Judgement, judge } from '../../core/judge.ts';
import { isUnanswered, outcomeOf } from '../../core/outcome.ts';
import { FIRST_MODERN, REVISIONS, specLink } from '../../core/protocol.ts';
import type { Finding } from '../../core/results/finding.ts';
import type { Measurement } from '../../core/results/load.ts';
import type { Rule } from '../../core/rule.ts';
import { changeNotifications } from '../../core/rules/fleet/change-notifications.ts';
import { FLEET_RULES } from '../../core/rules/fleet/index.ts';
import { PATH_RULES } from '../../core/rules/path/index.ts';
import { SERVER_RULES } from '../../core/rules/server/index.ts';

const SUBJECT_RULES = [...PATH_RULES, ...FLEET_RULES];

/** It is judged on the counts, which no trace holds. */
export const FAILED_REQUESTS: Omit<Rule, 'judge'> = {
  id: 'load/failed-requests',
  level: 'hazard',
  blame: 'server',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http'),
  summary: 'Requests failed under load, and no other rule explains why.',
  expected: 'Every well-formed request gets its result, or a 429 when there are too many.',
  fix: 'Look for these requests in the logs of the server and the balancer. If they pass at a lower --rate, add capacity or answer 429.',
};

export const CONTROL_PASSED: Omit<Rule, 'judge'> = {
  ...FAILED_REQUESTS,
  id: 'load/control-passed',
  blame: 'fleet',
  summary: 'A control that is faulty on purpose did not fail, so the passes beside it prove nothing.',
  expected: 'A load entry with "trips" fails each rule that it names.',
  fix: 'Restore the fault. If it was mended on purpose, remove "trips" from the entry in the lab file.',
};

type Counts = Pick<Measurement, 'failed' | 'failures'>;

export function describeFailures({ failed, failures }: Counts): string {
  const kinds = Object.entries(failures).map(([kind, count]) => `${count} ${kind}`);
  return `${failed.count} of ${failed.of} requests failed under load (${kinds.join(', ')})`;
}

function unexplained(counts: Counts, failed: readonly Decoded[], isDirect: boolean): Finding {
  const isOnTheWay = (kind: string): boolean =>
    isUnanswered(kind) || /^(http 50[234]|redirected|stream-|header-|error-replaced)/.test(kind);
  const blame = !isDirect && Object.keys(counts.failures).every(isOnTheWay) ? 'path' : 'server';
  return findingOf(FAILED_REQUESTS, { actual: `${describeFailures(counts)}.`, exchanges: failed, blame });
}

/** The sample favours failures, so a share of it estimates nothing, and the real counts come first. */
function withCounts(finding: Finding, counts: Counts): Finding {
  // Every listener is in the trace.
  if (finding.rule === changeNotifications.id) return finding;
  const measured = counts.failed.count > 0 ? `${describeFailures(counts)}. ` : '';
  const sampled = finding.actual.replace(/ \([^()]*95% interval[^()]*\)/g, '');
  return { ...finding, actual: `${measured}In a sample with some of each outcome: ${sampled}` };
}

/**
 * Judges a redacted sample. The server's own rules are the probe's business, so here they only explain requests that
 * failed.
 */
export function judgeSample(sample: Trace, counts: Counts, isDirect: boolean): Judgement {
  const trace = decodeTrace(sample);
  const failed = trace.filter(
    (decoded) =>
      decoded.method !== undefined && !decoded.exchange.deliberate && counts.failures[outcomeOf(decoded)] !== undefined,
  );
  const judged = judge(trace, [...SUBJECT_RULES, ...(counts.failed.count > 0 ? SERVER_RULES : [])]);
  const isSubject = (id: string): boolean => SUBJECT_RULES.some((rule) => rule.id === id);
  const findings = judged.findings
    .filter(
      ({ rule, evidence }) =>
        isSubject(rule) || evidence.some(({ exchange }) => failed.some(({ index }) => index === exchange)),
    )
    .map((finding) => withCounts(finding, counts));
  const isExplained = counts.failed.count === 0 || findings.some(({ level }) => level !== 'advice');
  return {
    findings: isExplained ? findings : [...findings, unexplained(counts, failed, isDirect)],
    untested: judged.untested.filter(({ rule }) => isSubject(rule)),
    passed: judged.passed.filter(isSubject),
  };
}
