import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { packagePath } from '../../system/paths.ts';

interface Options {
  cwd?: string;
  env?: Record<string, string | undefined>;
}

/** Starts the built command, as a user would. */
export function startCli(args: string[], { cwd, env }: Options = {}) {
  const child = spawn(process.execPath, [packagePath('dist/mcp-lab.js'), ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: '1', ...env },
  });
  const seen = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      seen[stream] += text;
      child.emit('output');
    });
  }
  child.stdin.on('error', () => {});
  const done = once(child, 'close').then(([code]) => ({ code, ...seen, json: () => JSON.parse(seen.stdout) }));

  /** Waits until either stream matches. */
  async function untilOutput(pattern: RegExp) {
    for (
      let ended = false;
      ;
      ended = await Promise.race([once(child, 'output').then(() => false), done.then(() => true)])
    ) {
      const match = pattern.exec(seen.stdout) ?? pattern.exec(seen.stderr);
      if (match) return match;
      if (ended) throw new Error(`The command ended without printing ${pattern}:\n${seen.stdout}${seen.stderr}`);
    }
  }
  return { child, done, untilOutput };
}

export function runCli(args: string[], options: Options & { input?: string | Buffer } = {}) {
  const { child, done } = startCli(args, options);
  child.stdin.end(options.input);
  return done;
}

/** An empty folder that is removed when the current test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-lab-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
