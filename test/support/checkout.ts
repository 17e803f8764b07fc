import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { startChild } from '../../system/child.ts';

/** What a fresh clone would hold, with the changes that are not committed yet. */
export function copyCheckout(to: string) {
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  });
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(to, file));
  return to;
}

/** Runs a shell command to its end, without the variables through which npm would point it back at this checkout. */
export async function shell(command: string, cwd: string, env: Record<string, string> = {}) {
  const inherited = Object.keys(process.env).filter((name) =>
    /^npm_(config_local_prefix|package|lifecycle)/.test(name),
  );
  const unset = Object.fromEntries(inherited.map((name) => [name, undefined]));
  const child = startChild(command, { shell: true, cwd, env: { ...unset, NO_COLOR: '1', ...env } });
  child.process.stdin.end();
  const { code } = await child.exited;
  return { code, output: child.lastOutput() };
}
