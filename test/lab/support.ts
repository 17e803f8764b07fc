import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, scratchFolder } from '../support/cli.ts';
import { serverCommandLine } from '../support/servers.ts';

/** A build, started as a user's own command would be, so that the lab knows nothing about it. */
export const asCommand = (build) => JSON.stringify(serverCommandLine(build));

export function labFile(text: string, files: Record<string, string> = {}) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries({ ...files, 'lab.yaml': text })) {
    writeFileSync(join(folder, name), content);
  }
  return { folder, file: join(folder, 'lab.yaml') };
}

/** Runs the matrix of a lab file from another folder. */
export async function runMatrix(text: string, { args = [], env = {}, files = {} } = {}) {
  const { folder, file } = labFile(text, files);
  const cwd = scratchFolder();
  const ran = await runCli(['run', '--lab', file, '--stages', 'matrix', '--json', ...args], { cwd, env });
  const out = join(cwd, 'results/latest');
  return { ...ran, folder, out, read: (name) => readFileSync(join(out, name), 'utf8') };
}

export const cellOf = (run, id) => run.cells.find(({ client, deployment }) => `${client}/${deployment}` === id);

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    // An orphan that nobody has reaped still takes signals.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export function everyFile(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('\n');
}
