import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, UsageError } from '../core/errors.ts';
import type { Run } from '../core/results/run.ts';
import { MANIFEST, RESULTS } from '../lab/output.ts';
import { terminalOf } from '../report/layout.ts';
import { printable } from '../report/printable.ts';
import { runFiles } from '../report/run/files.ts';
import { readResults, resultsFile } from '../report/run/read.ts';
import { runToTerminal } from '../report/run/terminal.ts';
import { EXIT, EXIT_OF_VERDICT, type ExitCode } from './exit.ts';

export interface ReportOptions {
  json?: boolean;
  verbose?: boolean;
  serve?: boolean;
  port?: number;
  host?: string;
}

const RENDERED_BY_US = /· mcp-lab<\/title>|^# MCP compatibility matrix|<testsuites name="mcp-lab run"/;

function render(run: Run, folder: string): void {
  const files = Object.entries(runFiles(run)).map(([name, text]) => {
    const path = join(folder, name);
    return { path, text, earlier: existsSync(path) ? readFileSync(path, 'utf8') : undefined };
  });
  const foreign = files.find(({ earlier }) => earlier !== undefined && !RENDERED_BY_US.test(earlier));
  if (foreign && !existsSync(join(folder, MANIFEST))) {
    throw new Error(`${foreign.path} was not written by mcp-lab. Give ${RESULTS} a folder of its own`);
  }
  for (const { path, text } of files.filter((file) => file.text !== file.earlier)) {
    const draft = `${path}.${process.pid}.tmp`;
    try {
      writeFileSync(draft, text);
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  }
}

export async function showReport(path: string, options: ReportOptions, signal: AbortSignal): Promise<ExitCode> {
  const { json, verbose, serve, port, host } = options;
  const file = resultsFile(path);
  const folder = dirname(file);
  if (serve || port !== undefined || host !== undefined) {
    const { serveReport } = await import('./report-server.ts');
    await serveReport(folder, { port, host }, signal);
    return EXIT.ok;
  }
  const run = readResults(file);
  process.stdout.write(json ? `${JSON.stringify(run)}\n` : runToTerminal(run, terminalOf(process.stdout, verbose)));
  // A file by another name, such as a baseline, may lie beside the page of some other run.
  if (basename(file) === RESULTS) {
    try {
      render(run, folder);
    } catch (error) {
      throw new UsageError(`Cannot render the report: ${messageOf(error)}.`);
    }
    process.stderr.write(`The report: ${printable(join(folder, 'index.html'))}\n`);
  }
  return EXIT_OF_VERDICT[run.verdict.status];
}
