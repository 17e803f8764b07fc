import type { DeclareCommand } from '../command.ts';

const EXAMPLES = `
Examples:
  mcp-lab rules                      every rule, one line each
  mcp-lab rules modern/result-type   one rule in full
  mcp-lab rules session              every rule whose id holds that word`;

export const declareRules: DeclareCommand = (program) => {
  program
    .command('rules')
    .description('explain the rules that findings name')
    .argument('[id]', "a rule's id, or part of one")
    .option('--json', 'print one JSON document')
    .addHelpText('after', EXAMPLES)
    .action(async (id, options) => (await import('../rules.ts')).printRules(id, options));
};
