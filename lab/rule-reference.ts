import { RULES } from '../core/rules/index.ts';
import { toMarkdown } from '../report/markdown.ts';
import { type RuleDeclaration, rulesInFullView } from '../report/views/rules.ts';
import { CONFORMANCE, LEGACY_LANE } from './diff/rules.ts';
import { CONTROL_PASSED, FAILED_REQUESTS } from './load/findings.ts';
import { DECLARED_ERA } from './matrix/probing.ts';
import { LOST_CALLS, LOST_FEATURES, LOST_TOOLS } from './rehearsal/advice.ts';

/** Every rule that a finding can name, by id. */
export const DECLARED_RULES: readonly RuleDeclaration[] = [
  ...RULES,
  FAILED_REQUESTS,
  CONTROL_PASSED,
  LOST_CALLS,
  LOST_TOOLS,
  LOST_FEATURES,
  DECLARED_ERA,
  LEGACY_LANE,
  CONFORMANCE,
].sort((one, other) => (one.id < other.id ? -1 : 1));

/** The text of docs/rules.md. */
export function ruleReference(): string {
  return `<!-- Generated from the rules' declarations by \`npm run generate\`. -->\n\n${toMarkdown(rulesInFullView(DECLARED_RULES))}`;
}
