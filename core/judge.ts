import type { Decoded, DecodedTrace } from './decoder.ts';
import { evidenceOf } from './evidence.ts';
import type { Finding, Untested } from './results/finding.ts';
import type { Failure, Rule } from './rule.ts';
import { RULES } from './rules/index.ts';

const MOST_EVIDENCE = 3;

export interface Judgement {
  findings: Finding[];
  untested: Untested[];
  /** The ids of the rules that were judged and held. */
  passed: string[];
}

export function findingOf(rule: Omit<Rule, 'judge'>, failure: Failure): Finding {
  return {
    rule: rule.id,
    level: failure.level ?? rule.level,
    blame: failure.blame ?? rule.blame,
    summary: failure.summary ?? rule.summary,
    expected: failure.expected ?? rule.expected,
    actual: typeof failure.actual === 'string' ? failure.actual : failure.actual(failure.exchanges),
    fix: failure.fix ?? rule.fix,
    spec: rule.spec,
    evidence: failure.exchanges.slice(0, MOST_EVIDENCE).map((decoded) => evidenceOf(decoded, failure.field)),
  };
}

/**
 * Applies the rules in order, causes first. An exchange that one finding explains is dropped from later failures, and
 * a rule left with nothing of its own to show is untested, not passed.
 */
export function judge(trace: DecodedTrace, rules: readonly Rule[] = RULES): Judgement {
  const judgement: Judgement = { findings: [], untested: [], passed: [] };
  const causes = new Map<Decoded, string>();

  function report(rule: Rule, failure: Failure): void {
    const exchanges = failure.exchanges.filter((decoded) => !causes.has(decoded));
    const [first] = failure.exchanges;
    if (first !== undefined && exchanges.length === 0) {
      judgement.untested.push({ rule: rule.id, reason: `What it saw follows from ${causes.get(first)}.` });
      return;
    }
    const finding = findingOf(rule, { ...failure, exchanges });
    judgement.findings.push(finding);
    for (const decoded of failure.explains ?? (finding.level === 'advice' ? [] : exchanges)) {
      if (!causes.has(decoded)) causes.set(decoded, rule.id);
    }
  }

  for (const rule of rules) {
    const verdict = rule.judge(trace);
    if (verdict.status === 'pass') judgement.passed.push(rule.id);
    else if (verdict.status === 'fail') report(rule, verdict);
    else judgement.untested.push({ rule: rule.id, reason: verdict.reason });
  }
  return judgement;
}
