import { describe, expect, test } from 'vitest';
import { decodeTrace } from '../../core/decode.ts';
import { judge } from '../../core/judge.ts';
import { RULES } from '../../core/rules/index.ts';
import type { RuleExample } from '../support/traces.ts';

const examples = Object.values(
  import.meta.glob<RuleExample[]>('./examples/*.ts', { eager: true, import: 'examples' }),
).flat();

test('the examples cover exactly the declared rules, and no id is declared twice', () => {
  expect([...new Set(examples.map(({ rule }) => rule))].sort()).toEqual(RULES.map(({ id }) => id).sort());
});

test('an empty trace neither passes nor fails any rule', () => {
  expect(judge([])).toMatchObject({ passed: [], findings: [] });
});

describe.each(examples)('$rule', ({ rule, passes, edit }) => {
  test('passes its example', () => {
    expect(judge(decodeTrace(passes())).passed).toContain(rule);
  });

  test('is the one finding that a minimal edit adds', () => {
    const found = (trace) => judge(decodeTrace(trace)).findings.map((finding) => finding.rule);
    const before = found(passes());
    const edited = passes();
    edit(edited);
    expect(found(edited).filter((id) => !before.includes(id))).toEqual([rule]);
  });
});
