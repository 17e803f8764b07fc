import type { DeclareCommand } from '../command.ts';
import { positive } from '../numbers.ts';

export const declareReport: DeclareCommand = (program, signal) => {
  program
    .command('report')
    .summary("show a run's results again, or serve its page")
    .description(
      'Prints the matrix of an earlier run, and renders its page, matrix.md and junit.xml again from results.json.',
    )
    .argument('[dir]', 'the folder that `run` wrote, or its results.json', 'results/latest')
    .option('--json', 'print results.json, once it is validated')
    .option('--verbose', 'also print the details that are folded away')
    .option('--serve', 'serve the folder as it is until Ctrl-C, writing nothing; the results need not exist yet')
    .option(
      '--port <port>',
      'serve on this port (default: any free one)',
      positive('--port', { whole: true, most: 65_535 }),
    )
    .option('--host <address>', 'serve on this address, such as 0.0.0.0 in a container (default: 127.0.0.1)')
    .addHelpText(
      'after',
      `
Examples:
  mcp-lab report
  mcp-lab report results/reference --verbose
  mcp-lab report --serve --port 8080`,
    )
    .action(async (folder: string, options) => {
      const { showReport } = await import('../report.ts');
      process.exitCode = await showReport(folder, options, signal);
    });
};
