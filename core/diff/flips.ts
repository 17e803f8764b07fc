import type { Judgement } from '../judge.ts';
import type { DiffDocument } from '../results/diff.ts';

type Judged = Pick<Judgement, 'findings' | 'passed'>;

/** The rules whose verdict differs between two builds. Advice that grows into a fault counts as broken. */
export function ruleFlips(old: Judged, fresh: Judged): DiffDocument['rules'] {
  const before = new Map(old.findings.map(({ rule, level }) => [rule, level]));
  const worse = fresh.findings
    .filter(({ rule, level }) => !before.has(rule) || (before.get(rule) === 'advice' && level !== 'advice'))
    .map(({ rule }) => rule);
  const wasJudged = (rule: string): boolean => before.has(rule) || old.passed.includes(rule);
  return {
    broke: worse.filter(wasJudged),
    fixed: [...before.keys()].filter((rule) => fresh.passed.includes(rule)),
    appeared: worse.filter((rule) => !wasJudged(rule)),
  };
}
