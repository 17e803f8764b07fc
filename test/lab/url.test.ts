import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startBalancer } from '../../lb/balancer.ts';
import { routingOf } from '../../lb/routing.ts';
import { startTap } from '../../lb/tap.ts';
import { freePort, listen } from '../../system/ports.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { startServer } from '../support/servers.ts';
import { cellOf, everyFile, runMatrix } from './support.ts';

async function running(build) {
  const server = await startServer(build);
  onTestFinished(() => server.stop());
  return server;
}

async function runUrl(url, ...args) {
  const cwd = scratchFolder();
  return { ...(await runCli(['run', '--url', url, '--json', ...args], { cwd })), cwd };
}

test('a sound endpoint passes, and its tool is called only when it is named', async () => {
  const { url } = await running('dual');
  const executions = async () => (await fetch(new URL('/executions', url))).json();
  const { code, json } = await runUrl(url);
  expect(cellOf(json(), 'sdk2-pinned/target')).toMatchObject({ outcome: 'works', journeys: 20 });
  expect(cellOf(json(), 'sdk-http-sse/target')).toMatchObject({ outcome: 'refused', asExpected: true });
  expect(code).toBe(0);
  expect(await executions()).toEqual({});
  await runUrl(url, '--only', 'sdk2-auto', '--call', 'echo={"token":"named"}');
  expect((await executions()).named).toBeGreaterThanOrEqual(20);
});

test('a misspelt tool is no fault of an HTTP+SSE server, where the probe calls none', async () => {
  const { code, json } = await runUrl((await running('http-sse')).url, '--only', 'sdk-http-sse', '--call', 'ecko');
  expect(json().cells).toMatchObject([{ outcome: 'not-run', reason: expect.stringContaining('ecko') }]);
  expect(code).toBe(3);
});

test('one legacy replica among ten fails the run', async () => {
  const [dual, legacy] = await Promise.all([running('dual'), running('legacy-2025-11-25')]);
  const instances = Array.from({ length: 10 }, (_, at) => ({
    name: `i${at}`,
    server: 'all',
    url: (at ? dual : legacy).url,
  }));
  const routing = routingOf({ servers: ['all'], faults: [] });
  const balancer = await startBalancer('embedded', [{ name: 'fleet', routing, instances }]);
  onTestFinished(() => balancer.close());
  const { code, json } = await runUrl(balancer.urls.get('fleet'), '--only', 'sdk2-pinned');
  expect(json().cells).toMatchObject([{ outcome: 'intermittent', fails: true }]);
  expect(code).toBe(1);
});

test.each([
  ['needs credentials', 401],
  ['is not MCP', 404],
  ['is unreachable', undefined],
])('an endpoint that %s gives exit code 3 and writes no results', async (_, status) => {
  const server = createServer((_request, reply) => reply.writeHead(status).end());
  onTestFinished(() => void server.close());
  const { code, json, cwd } = await runUrl(`http://127.0.0.1:${await (status ? listen(server) : freePort())}/mcp`);
  expect(json()).toMatchObject({ verdict: { status: 'could-not-tell' }, findings: [] });
  expect(existsSync(join(cwd, 'results/latest/results.json'))).toBe(false);
  expect(code).toBe(3);
});

test('a URL that comes from a variable appears in no output', async () => {
  const front = await startTap({ url: (await running('dual')).url, headers: [] }, { path: '/tenant-blue/mcp' });
  onTestFinished(() => front.close());
  const lab = `servers: { far: { url: "\${FAR}" } }\nbuiltinClients: [sdk2-auto]`;
  const { code, stdout, stderr, out } = await runMatrix(lab, { env: { FAR: front.url } });
  expect(code, stdout).toBe(0);
  expect(everyFile(out)).toContain(`http://redacted.localhost:${new URL(front.url).port}/redacted/mcp`);
  expect(stdout + stderr + everyFile(out)).not.toContain('tenant-blue');
});

test('a bare origin is walked at the path that the probe finds', async () => {
  const { code, json } = await runUrl(new URL((await running('dual')).url).origin, '--only', 'sdk2-auto');
  expect({ code, cells: json().cells }).toMatchObject({ code: 0, cells: [{ outcome: 'works' }] });
});
