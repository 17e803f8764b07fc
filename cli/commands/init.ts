import type { DeclareCommand } from '../command.ts';

const EXAMPLES = `
Examples:
  mcp-lab init && mcp-lab run --lab lab.yaml
  mcp-lab init deploy/mcp-lab.yaml`;

export const declareInit: DeclareCommand = (program) => {
  program
    .command('init')
    .description('write a commented lab file to start from')
    .argument('[file]', 'where to write it', 'lab.yaml')
    .addHelpText('after', EXAMPLES)
    .action(async (file) => (await import('../init.ts')).writeStarter(file));
};
