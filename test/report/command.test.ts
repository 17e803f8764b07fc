import { existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { startServer } from '../support/servers.ts';
import { cell, reviewed, runOf } from './runs.ts';

const sound = reviewed(runOf([cell('a/x'), cell('a/y', 'refused')]));

function folderWith(files: Record<string, string>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

describe('mcp-lab report', () => {
  test('prints the matrix and renders the files again, from a file that Windows saved', async () => {
    const folder = folderWith({ 'results.json': `\uFEFF${JSON.stringify(sound, null, 2).replaceAll('\n', '\r\n')}` });
    const { code, stdout } = await runCli(['report', folder]);
    expect(stdout).toMatch(/x +✓\n +y +–\n/);
    expect(stdout).toContain('2 cells are as expected.');
    expect(readFileSync(join(folder, 'matrix.md'), 'utf8')).toContain('| y | ➖\u00a0refused |');
    expect([code, existsSync(join(folder, 'index.html')), existsSync(join(folder, 'junit.xml'))]).toEqual([
      0,
      true,
      true,
    ]);
  });

  test("exits with the run's verdict", async () => {
    const faulty = reviewed(runOf([cell('a/x', 'broken', { fails: true })]));
    expect((await runCli(['report', folderWith({ 'results.json': JSON.stringify(faulty) })])).code).toBe(1);
  });

  test.each([
    ['{"format":2,"kind":"run"}', 'has format 2, and this mcp-lab reads format 1'],
    ['{"format":1,"kind":"probe"}', 'is not the results of `mcp-lab run`'],
    [JSON.stringify(sound).slice(0, 90), 'is cut short'],
    [JSON.stringify(sound).replace('"refused"', '"fine"'), 'cells.1.outcome'],
  ])('refuses a bad file (%#)', async (content, message) => {
    const folder = folderWith({ 'results.json': content });
    expect(await runCli(['report', folder])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(existsSync(join(folder, 'index.html'))).toBe(false);
  });

  test('leaves alone a page that it did not write', async () => {
    const folder = folderWith({ 'results.json': JSON.stringify(sound), 'index.html': 'mine' });
    expect((await runCli(['report', folder])).code).toBe(2);
    expect(readFileSync(join(folder, 'index.html'), 'utf8')).toBe('mine');
  });

  test('serves results that come later and are then replaced, and nothing else', async () => {
    const root = folderWith({ 'outside.har': 'private' });
    const folder = join(root, 'latest');
    const cli = startCli(['report', folder, '--serve']);
    onTestFinished(() => void cli.child.kill());
    const [, port] = await cli.untilOutput(/http:\/\/127\.0\.0\.1:(\d+)\//);
    async function ask(path: string, headers = {}) {
      const reply = await new Promise<IncomingMessage>((done) => get({ host: '127.0.0.1', port, path, headers }, done));
      return `${reply.statusCode} ${await text(reply)}`;
    }
    expect(await ask('/')).toMatch(/^503 .*no results yet/s);
    for (const edition of ['first', 'second']) {
      if (existsSync(folder)) renameSync(folder, join(root, 'earlier'));
      mkdirSync(join(folder, 'traces'), { recursive: true });
      for (const name of ['index.html', 'traces/a.har', 'notes.txt']) writeFileSync(join(folder, name), edition);
      expect([await ask('/'), await ask('/traces/a.har')]).toEqual([`200 ${edition}`, `200 ${edition}`]);
    }
    symlinkSync(join(root, 'outside.har'), join(folder, 'link.har'));
    for (const path of ['/notes.txt', '/../outside.har', '/%2e%2e%2foutside.har', '/link.har', '/%00.har']) {
      expect(await ask(path), path).toBe('404 Not Found');
    }
    expect(await ask('/%E0')).toBe('400 Bad Request');
    expect(await ask('/', { Host: 'rebound.test' })).toMatch(/^403/);
    cli.child.kill('SIGTERM');
    expect((await cli.done).code).toBe(0);
  });
});

test('a regression that the spec predicts still fails --baseline, and an unchanged lab does not', async () => {
  const lab = (build) => `servers: { shop: { builtin: ${build} } }\nbuiltinClients: [sdk2-default, sdk2-pinned]`;
  const cwd = folderWith({ 'lab.yaml': lab('dual') });
  const run = (...args) => runCli(['run', '--lab', 'lab.yaml', '--stages', 'matrix', ...args], { cwd });
  await run('--out', 'before');
  expect(await run('--baseline', 'before/results.json')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('No change. 2 cells compared'),
  });
  writeFileSync(join(cwd, 'lab.yaml'), lab('modern'));
  const { code, stdout } = await run('--baseline', 'before');
  expect(stdout).toMatch(/regression +sdk2-default\/shop +works → refused/);
  expect(code).toBe(1);
  expect(readFileSync(join(cwd, 'results/latest/junit.xml'), 'utf8')).toContain(
    '<testsuite name="baseline" tests="1" failures="1"',
  );
});

describe('--accept', () => {
  async function probe(build: string, accept: string, ...args: string[]) {
    const server = await startServer(build);
    onTestFinished(() => server.stop());
    const cwd = folderWith({ 'accept.yaml': accept });
    return { cwd, ...(await runCli(['probe', server.url, '--accept', 'accept.yaml', ...args], { cwd })) };
  }

  test('passes a known finding, and fails once it is mended', async () => {
    const found = await probe('half-migrated', '# Nothing yet.\n', '--json');
    expect(found.code).toBe(1);
    const entries = found
      .json()
      .findings.map(({ rule }) => `- rule: ${rule.toUpperCase()}\r\n  reason: Next release.\r\n`);
    const accepted = await probe('half-migrated', `\uFEFF${entries.join('')}`, '--json');
    expect(accepted.json()).toMatchObject({
      findings: [],
      accepted: entries.map(() => ({ status: 'matched', reason: 'Next release.' })),
    });
    expect(accepted.code).toBe(0);

    const mended = await probe('dual', entries.join(''), '--junit', 'out/junit.xml');
    expect(mended).toMatchObject({ code: 1, stdout: expect.stringContaining('stale') });
    expect(mended.stdout).not.toContain('✓ Nothing is wrong');
    expect(readFileSync(join(mended.cwd, 'out/junit.xml'), 'utf8')).toContain('no longer matches');
  });

  test.each([
    ['- rule: modern/result-type', 'accept.yaml:1: 0.reason: This key is required.'],
    ['- { reason: x }', 'Give either a "rule" or a "cell"'],
    ['rule: a\nreason: b', 'Give a list'],
  ])('refuses %j before any work', async (accept, message) => {
    expect(await probe('dual', accept)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
