import type { Rule } from '../../core/rule.ts';
import { groupBy } from '../../core/views.ts';
import { type Block, code, facts, heading, LEVEL_TONE, paragraph, table, toned, type View } from '../blocks.ts';

export type RuleDeclaration = Omit<Rule, 'judge'>;

const LEVELS =
  'A violation breaks a MUST of the spec. A hazard breaks no rule, but breaks real clients. Both give exit code 1; ' +
  'advice does not. A finding may have another level or blame than its rule, where the evidence says so.';

export function ruleListView(rules: readonly RuleDeclaration[]): View {
  const families = [...groupBy(rules, ({ id }) => id.split('/')[0])].flatMap(([family, members]) => [
    heading(family),
    table(
      ['Rule', 'Level', 'What is wrong'],
      members.map(({ id, level, summary }) => [code(id), toned(LEVEL_TONE[level], level), summary]),
    ),
  ]);
  return {
    title: 'Rules',
    blocks: [...families, paragraph([LEVELS, ' For one rule in full: ', code('mcp-lab rules ID')])],
  };
}

function ruleBlocks({ id, level, blame, revisions, summary, expected, fix, spec }: RuleDeclaration): Block[] {
  return [
    heading(id),
    paragraph(summary),
    facts([
      ['Level', toned(LEVEL_TONE[level], level)],
      ['Blame', blame],
      ['Revisions', revisions.join(', ')],
      ['Expected', expected],
      ['Fix', fix],
      ['Spec', { text: spec, href: spec }],
    ]),
  ];
}

export function rulesInFullView(rules: readonly RuleDeclaration[]): View {
  return { title: 'Rules', blocks: [paragraph(LEVELS), ...rules.flatMap(ruleBlocks)] };
}
