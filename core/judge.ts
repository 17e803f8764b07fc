import type { DecodedTrace } from './decoder.ts';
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
    actual: failure.actual,
    fix: failure.fix ?? rule.fix,
    spec: rule.spec,
    evidence: failure.exchanges.slice(0, MOST_EVIDENCE).map((decoded) => evidenceOf(decoded, failure.field)),
  };
}

export function judge(trace: DecodedTrace, rules: readonly Rule[] = RULES): Judgement {
  const judgement: Judgement = { findings: [], untested: [], passed: [] };
  for (const rule of rules) {
    const verdict = rule.judge(trace);
    if (verdict.status === 'pass') judgement.passed.push(rule.id);
    else if (verdict.status === 'fail') judgement.findings.push(findingOf(rule, verdict));
    else judgement.untested.push({ rule: rule.id, reason: verdict.reason });
  }
  return judgement;
}
