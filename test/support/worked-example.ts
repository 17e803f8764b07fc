import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { startChild } from '../../system/child.ts';
import { packagePath } from '../../system/paths.ts';
import { freePort } from '../../system/ports.ts';
import { scratchFolder } from './cli.ts';

export const MIGRATION_PAGE = readFileSync(packagePath('docs/migration.md'), 'utf8');

/** Runs the page's own commands, on free ports, with the builds started in the way that the heading names. */
export async function followMigrationPage(way: 'As commands' | 'As images') {
  const folder = scratchFolder();
  const script = MIGRATION_PAGE.split(/^(?=#+ )/m)
    .filter((section) => !section.startsWith('### ') || section.startsWith(`### ${way}`))
    .flatMap((section) => section.match(/(?<=```sh\n)[^`]*/g) ?? [])
    .join("trap 'stop 2>/dev/null || true' EXIT\n")
    .replaceAll('3001', String(await freePort()))
    .replaceAll('3002', String(await freePort()))
    .replace('results/latest', folder);
  const program = `#!/bin/sh\nexec '${process.execPath}' '${packagePath('dist/mcp-lab.js')}' "$@"\n`;
  writeFileSync(join(folder, 'mcp-lab'), program, { mode: 0o755 });

  const env = { PATH: `${folder}:${process.env.PATH}`, NO_COLOR: '1' };
  const shell = startChild('bash', { args: ['-ec', script], cwd: packagePath(''), env });
  onTestFinished(() => shell.stop());
  let output = '';
  shell.process.stdout.on('data', (text) => {
    output += text;
  });
  expect((await shell.exited).code, shell.lastOutput()).toBe(0);

  expect(output).toMatch(/legacy lane is unchanged in all \d+/);
  expect(output).toMatch(/Old .*\(legacy:.*\n *New .*\(dual:/);
  expect(output).toContain('The staged plan lost no call');
  expect(output).toMatch(/rolling +[\d,]+ +[1-9]/);
  const { cells } = JSON.parse(readFileSync(join(folder, 'results.json'), 'utf8'));
  const pinned = cells.filter(({ client }) => client === 'sdk2-pinned');
  expect(pinned.map(({ deployment, outcome }) => `${deployment} ${outcome}`)).toEqual(['old refused', 'new works']);
}
