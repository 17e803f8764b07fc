import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { copyCheckout, shell } from '../support/checkout.ts';
import { startServer } from '../support/servers.ts';

const root = mkdtempSync(join(tmpdir(), 'mcp-lab-package-'));
const project = join(root, 'a project');
const succeeded = { code: 0, output: expect.any(String) };

beforeAll(async () => {
  const checkout = copyCheckout(join(root, 'checkout'));
  symlinkSync(resolve('node_modules'), join(checkout, 'node_modules'));
  expect(await shell('npm pack --pack-destination ..', checkout)).toEqual(succeeded);
  rmSync(checkout, { recursive: true });
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  expect(await shell('npm install --prefer-offline --ignore-scripts ../mcp-lab-*.tgz', project)).toEqual(succeeded);
}, 600_000);

afterAll(() => rmSync(root, { recursive: true, force: true }));

function packageFiles() {
  const folder = join(project, 'node_modules/mcp-lab');
  return readdirSync(folder, { recursive: true }).map((file) => [file, statSync(join(folder, file)).mtimeMs]);
}

test('the installed command runs the main job, and leaves files only under the current folder', async () => {
  const elsewhere = join(root, 'home');
  mkdirSync(elsewhere);
  const before = packageFiles();
  expect(await shell('node_modules/.bin/mcp-lab run', project, { HOME: elsewhere, TMPDIR: elsewhere })).toEqual(
    succeeded,
  );

  const run = JSON.parse(readFileSync(join(project, 'results/latest/results.json'), 'utf8'));
  expect(run.cells.filter(({ outcome }) => outcome !== 'not-run').length).toBeGreaterThanOrEqual(140);
  expect(readFileSync(join(project, 'results/latest/index.html'), 'utf8')).toContain('mixed-era-aware');
  expect(packageFiles()).toEqual(before);
  expect(readdirSync(elsewhere)).toEqual([]);
}, 600_000);

test('the installed command probes a server', async () => {
  const server = await startServer('dual');
  onTestFinished(server.stop);
  expect(await shell(`node_modules/.bin/mcp-lab probe ${server.url} --json >probe.json`, project)).toEqual(succeeded);
  expect(JSON.parse(readFileSync(join(project, 'probe.json'), 'utf8')).era).toBe('dual');
});

test('a program that uses the API type-checks against the installed declarations, and runs', async () => {
  const program = `
    import { probe, startLab } from 'mcp-lab';
    const lab = await startLab({ deployments: ['modern'] });
    const result = await probe(lab.url('modern'));
    await lab.stop();
    // @ts-expect-error: an era is one of a few words, so the types did not decay to any.
    if (result.era === 'ancient') throw new Error();
    console.log(result.era);`;
  writeFileSync(join(project, 'use.mjs'), program);
  const tsc = `"${resolve('node_modules/.bin/tsc')}" --strict --module nodenext --checkJs --noEmit --skipLibCheck use.mjs`;
  expect(await shell(tsc, project)).toEqual(succeeded);
  expect(await shell('node use.mjs', project)).toEqual({ code: 0, output: 'modern\n' });
});
