import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sdkWalker } from '../../clients/journey.ts';
import { SDK_CLIENTS } from '../../clients/sdk/clients.ts';
import { fromHar } from '../../core/capture/read-har.ts';
import { FEATURES } from '../../core/catalogue.ts';
import { LiveJudge, MOST_IN_WINDOW } from '../../core/explain/live.ts';
import { initialize, initialized, legacyRequest, openStream } from '../../core/requests.ts';
import { packagePath } from '../../system/paths.ts';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { serve } from '../support/mutant.ts';
import { serverCommand, startServer } from '../support/servers.ts';
import { byHost, legacyJourney, listTools } from './conversations.ts';

const [OLD, NEW] = ['2025-06-18', '2025-11-25'];
const TOKEN = 'k3y0fTheUser9';
const saved = (path) => fromHar(JSON.parse(readFileSync(path, 'utf8')));
const faultsIn = ({ findings }) => findings.filter(({ level }) => level !== 'advice').map(({ rule }) => rule);

async function tapped(build, args = [], cwd = scratchFolder()) {
  const server = await startServer(build);
  const tap = startCli(['tap', server.url, ...args], { cwd, env: { TOKEN } });
  onTestFinished(async () => {
    tap.child.kill('SIGKILL');
    await server.stop();
  });
  const [, url] = await tap.untilOutput(/client at (\S+)/);
  const send = (draft) => fetch(url, { ...draft, body: draft.body || undefined });
  return { ...tap, url, send, cwd, har: join(cwd, 'capture.har') };
}

test.each([
  ['dual', (client) => client.transport !== 'http-sse'],
  [
    'legacy-2025-06-18',
    (client) => client.transport !== 'http-sse' && client.era !== 'modern' && client.versions.includes(OLD),
  ],
  ['http-sse', (client) => client.transport === 'http-sse'],
])('real clients work through it, all at once, and draw no finding on %s', async (build, fits) => {
  const tap = await tapped(build, ['--json']);
  const plan = { kind: 'catalogue', token: 't', features: FEATURES.filter((feature) => feature === 'progress') };
  const journeys = await Promise.all(SDK_CLIENTS.filter(fits).map((client) => sdkWalker(client).walk(tap.url, plan)));
  expect(journeys.filter(({ succeeded }) => !succeeded)).toEqual([]);
  tap.child.kill('SIGINT');
  const { code, json, stderr } = await tap.done;
  expect(faultsIn(json())).toEqual([]);
  expect(stderr).not.toContain('blame: client');
  expect(code).toBe(0);
  expect(saved(tap.har)).toHaveLength(json().exchanges);
  expect((await runCli(['explain', tap.har, '--json'])).json().findings).toEqual(json().findings);
});

test('it reports a fault as it happens, and a kill loses nothing that it printed, not even an open stream', async () => {
  const tap = await tapped('legacy-2025-06-18', ['--bearer-env', 'TOKEN']);
  const id = (await tap.send(initialize(1, NEW))).headers.get('Mcp-Session-Id');
  await tap.send(initialized({ version: OLD, id }));
  const stream = await tap.send(openStream({ version: OLD, id }));
  stream.text().catch(() => {});
  await tap.send(legacyRequest(2, { version: NEW, id }, 'tools/list', { note: TOKEN }));
  // The request alone shows the fault, so the finding may come before the reply's line.
  await tap.untilOutput(/legacy +tools\/list +2025-11-25 400/);
  await tap.untilOutput(/client\/version-header-stale/);
  tap.child.kill('SIGKILL');
  const { stdout, stderr } = await tap.done;

  const endings = saved(tap.har).map(({ request, reply }) => [request.method, reply.ending]);
  expect(endings).toEqual([...Array(3).fill(['POST', 'complete']), ['GET', 'open']]);
  for (const secret of [TOKEN, id]) expect(stdout + stderr + readFileSync(tap.har, 'utf8')).not.toContain(secret);
  expect(faultsIn((await runCli(['explain', tap.har, '--json'])).json())).toEqual(['client/version-header-stale']);
});

test('it never writes over an earlier capture, and with no traffic it cannot tell', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'capture.har'), 'earlier');
  const tap = await tapped('dual', [], cwd);
  tap.child.kill('SIGTERM');
  expect((await tap.done).code).toBe(3);
  expect(readFileSync(tap.har, 'utf8')).toBe('earlier');
  expect(saved(join(cwd, 'capture-2.har'))).toEqual([]);
});

test('around a stdio server it prints only the server’s own lines on standard output', async () => {
  const cwd = scratchFolder();
  const tap = startCli(['tap', '--', ...serverCommand('legacy-2025-06-18'), '--stdio'], {
    cwd,
    env: { MY_API_KEY: TOKEN },
  });
  tap.child.stdin.write(`${initialize(1, NEW).body}\n`);
  await once(tap.child.stdout, 'data');
  const call = legacyRequest(2, { version: OLD }, 'tools/call', { name: 'echo', arguments: { text: TOKEN } });
  tap.child.stdin.write(`${initialized({ version: OLD }).body}\n${call.body}\n`);
  await tap.untilOutput(/tools\/call +result/);
  tap.child.stdin.end();
  const { code, stdout, stderr } = await tap.done;

  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2]);
  expect(stdout).toContain(TOKEN);
  expect(stderr).toContain('legitimate counter-offer');
  expect(saved(join(cwd, 'capture.har'))).toHaveLength(3);
  expect(stderr + readFileSync(join(cwd, 'capture.har'), 'utf8')).not.toContain(TOKEN);
  expect(code).toBe(0);
});

test('what a stdio server is given in its arguments and variables stays out of the file', async () => {
  const cwd = scratchFolder();
  const env = { DATABASE_URL: 'postgres://shop:tiger-lily@db/shop', GITLAB_PAT: 'open-sesame', DB_PASS: 'marmalade' };
  const input = `${initialize(1, 'tiger-lily open-sesame marmalade correct-horse k3yInAHeader9').body}\n`;
  const server = ['sh', '-c', 'cat', '--key', 'correct-horse', '--header', 'X-Api-Key: k3yInAHeader9'];
  const { stderr } = await runCli(['tap', '--', ...server], { cwd, env, input });
  expect(saved(join(cwd, 'capture.har'))[0].request.body).toContain(Array(5).fill('[redacted]').join(' '));
  expect(stderr).not.toMatch(/tiger|sesame|marmalade|horse|k3yIn/);
});

test('a stdio server’s bytes and exit code pass through unchanged', async () => {
  const input = `not json\r\n${'é'.repeat(200_000)}\nno final line break`;
  const echo = 'process.exitCode = 7; process.stdin.pipe(process.stdout)';
  const { code, stdout } = await runCli(['tap', '--', process.execPath, '-e', echo], { cwd: scratchFolder(), input });
  expect(stdout === input).toBe(true);
  expect(code).toBe(7);
});

test('a key in the server’s path is not printed', async () => {
  const key = 'a1b2c3d4e5f6g7h8i9j0k1l2m3';
  const server = await serve((request, response) => response.end(String(request.url.includes(key))));
  const tap = startCli(['tap', new URL(`/s/${key}/mcp`, server).href], { cwd: scratchFolder() });
  onTestFinished(() => void tap.child.kill('SIGKILL'));
  const [, url] = await tap.untilOutput(/client at (\S+)/);
  expect(await (await fetch(url)).text()).toBe('true');
  tap.child.kill('SIGINT');
  const { stdout, stderr } = await tap.done;
  expect(stdout + stderr).not.toContain(key);
});

test('when the file cannot grow, traffic still passes and the file stays whole', () => {
  const cwd = scratchFolder();
  const input = `${initialize(1, 'x'.repeat(100_000)).body}\n`;
  const tap = [process.execPath, packagePath('dist/mcp-lab.js'), 'tap', '--', 'cat'];
  const ran = spawnSync('sh', ['-c', 'ulimit -f 16; exec "$@"', 'sh', ...tap], { cwd, input, encoding: 'utf8' });
  expect([ran.status, ran.stdout === input]).toEqual([0, true]);
  expect(ran.stderr).toContain('holds only the earlier exchanges');
  expect(saved(join(cwd, 'capture.har'))).toEqual([]);
});

test.each([
  [['tap', 'node', 'server.js'], 'put -- before a command'],
  [['tap', '--port', '1', '--', 'node'], 'not for a stdio command'],
  [['tap', '--', 'no-such-program-here'], 'could not be started'],
])('%j is bad usage, and leaves no file', async (args, message) => {
  const cwd = scratchFolder();
  expect(await runCli(args, { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(readdirSync(cwd)).toEqual([]);
});

test('a session is still judged against its handshake many windows later', () => {
  const live = new LiveJudge();
  const calls = Array.from({ length: MOST_IN_WINDOW * 3 }, () => listTools(OLD, 'a'));
  const found = byHost(...legacyJourney(NEW, OLD, 'a'), ...calls, listTools(NEW, 'a')).flatMap((exchange, at, all) => {
    live.add(exchange);
    return at % 100 === 0 || at === all.length - 1
      ? faultsIn({ findings: live.newFindings([]) }).map((rule) => [at, rule])
      : [];
  });
  expect(found).toEqual([[calls.length + 3, 'client/version-header-stale']]);
  expect(live.explanation().conversations[0].exchanges).toBeLessThan(MOST_IN_WINDOW);
});
