import { UsageError } from '../core/errors.ts';
import { DECLARED_RULES } from '../lab/rule-reference.ts';
import { terminalOf } from '../report/layout.ts';
import { toTerminal } from '../report/terminal.ts';
import { ruleListView, rulesInFullView } from '../report/views/rules.ts';

export function printRules(typed: string | undefined, { json }: { json?: boolean }): void {
  const wanted = typed?.trim().toLowerCase() ?? '';
  const exact = DECLARED_RULES.filter(({ id }) => id === wanted);
  const rules = exact.length > 0 ? exact : DECLARED_RULES.filter(({ id }) => id.includes(wanted));
  if (rules.length === 0) throw new UsageError(`No rule has "${typed}" in its id. \`mcp-lab rules\` lists them all.`);
  const view = wanted === '' ? ruleListView(rules) : rulesInFullView(rules);
  const document = { format: 1, kind: 'rules', findings: [], untested: [], rules };
  process.stdout.write(json ? `${JSON.stringify(document, null, 2)}\n` : toTerminal(view, terminalOf(process.stdout)));
}
