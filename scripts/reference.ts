// Rewrites results/reference/ from real runs. The traces are left out, since they are ten times the size of the rest.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RESULTS } from '../lab/output.ts';
import { resultsText, runFiles } from '../report/run/files.ts';
import { readResults } from '../report/run/read.ts';

function record(folder: string, options: readonly string[]): void {
  const scratch = mkdtempSync(join(tmpdir(), 'mcp-lab-reference-'));
  try {
    const args = ['dist/mcp-lab.js', 'run', ...options, '--balancer', 'haproxy', '--out', scratch];
    execFileSync(process.execPath, args, { stdio: 'inherit' });
    const run = readResults(scratch);
    for (const traced of [...run.cells, ...run.servers.flatMap(({ probe }) => probe ?? [])]) traced.har = undefined;
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries({ ...runFiles(run), [RESULTS]: resultsText(run) })) {
      writeFileSync(join(folder, name), text);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

record('results/reference', []);
record('results/reference/cross-sdk', ['--lab', 'lab.cross-sdk.yaml']);
