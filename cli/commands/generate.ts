import type { DeclareCommand } from '../command.ts';

const EXAMPLES = `
Examples:
  mcp-lab generate --lab lab.yaml               docker-compose.yml and lb/, beside the lab file
  mcp-lab generate --lab lab.yaml --out mcp     in a folder of their own`;

export const declareGenerate: DeclareCommand = (program) => {
  program
    .command('generate')
    .description("write a lab's Compose file and its HAProxy and nginx configuration")
    .option('--lab <file>', 'the lab file', 'lab.yaml')
    .option('--out <dir>', "where they go (default: the lab file's folder)")
    .addHelpText('after', EXAMPLES)
    .action(async (options) => (await import('../generate.ts')).writeGenerated(options));
};
