import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { callCatalogue } from '../../clients/features.ts';
import { SDK_CLIENTS } from '../../clients/sdk/clients.ts';
import { TOOL } from '../../core/catalogue.ts';
import { LAB_HEADER } from '../../core/exchange.ts';
import { initialize, legacyRequest, modernRequest } from '../../core/requests.ts';
import { BUILDS } from '../../servers/builds.ts';
import { Recent } from '../../servers/recent.ts';
import { toBase64 } from '../../system/base64.ts';
import { startChild } from '../../system/child.ts';
import { scratchFolder } from '../support/cli.ts';
import { serverCommand, startServer } from '../support/servers.ts';

async function serve(build, env) {
  const server = await startServer(build, env);
  onTestFinished(server.stop);
  return server;
}

const send = (url, { method, headers, body }, more = []) =>
  fetch(url, { method, headers: [...headers, ...more], body });
const call = (params) => modernRequest(1, 'tools/call', { toBase64, params });

function run(build, ...flags) {
  const [command, ...args] = serverCommand(build);
  const child = startChild(command, { args: [...args, ...flags] });
  onTestFinished(() => child.stop());
  return child;
}

async function connect(url) {
  const connection = (await SDK_CLIENTS.find(({ name }) => name === 'sdk2-pinned').load())(url);
  onTestFinished(connection.close);
  await connection.connect();
  return connection;
}

test('a reply says which instance answered and what reached it', async () => {
  const { url } = await serve('dual', { INSTANCE: 'blue' });
  const draft = call({ name: TOOL.echo, arguments: { text: 'hi' } });
  const body = JSON.parse(draft.body);
  body.params._meta.traceparent = '00-1-2-01';
  const reply = await send(url, { ...draft, body: JSON.stringify(body) }, [['Mcp-Extra', 'a, "b"']]);
  expect(reply.headers.get(LAB_HEADER.instance)).toBe('blue');
  expect(JSON.parse(decodeURIComponent(reply.headers.get(LAB_HEADER.arrived)))).toContainEqual(['Mcp-Extra', 'a, "b"']);
  expect(JSON.parse((await reply.json()).result.content[0].text)).toMatchObject({
    instance: 'blue',
    arrived: expect.arrayContaining([['mcp-name', 'echo']]),
    trace: { traceparent: '00-1-2-01' },
  });
});

test('only loopback and the allowed names may be the Host or the Origin', async () => {
  const { url } = await serve('legacy-2024-11-05', { ALLOWED_HOSTS: 'haproxy, Lab' });
  async function statusFor(headers, path = '/executions') {
    const [reply] = await once(request(new URL(path, url), { headers }).end(), 'response');
    return reply.resume().statusCode;
  }
  expect(await statusFor({ Host: 'lab:80' })).toBe(200);
  expect(await statusFor({ Origin: 'http://localhost:5173' })).toBe(200);
  expect(await statusFor({ Host: 'other.example' })).toBe(403);
  expect(await statusFor({ Origin: 'http://other.example' })).toBe(403);
  expect(await statusFor({ Origin: 'null' })).toBe(403);
  expect(await statusFor({ Host: 'other.example' }, '/health')).toBe(200);
});

test.each(['legacy-2024-11-05', 'legacy-2025-11-25', 'dual-sessions'])('%s forgets an ended session', async (build) => {
  const { url } = await serve(build);
  const opened = await send(url, initialize(1, '2024-11-05'));
  const session = [['Mcp-Session-Id', opened.headers.get('Mcp-Session-Id')]];
  const ping = async () => (await send(url, legacyRequest(2, { version: '2024-11-05' }, 'ping'), session)).status;
  expect(await ping()).toBe(200);
  await fetch(url, { method: 'DELETE', headers: session });
  expect(await ping()).toBe(404);
});

test('an unreadable body gets a JSON-RPC error', async () => {
  const { url } = await serve('dual');
  const reply = await send(url, { ...initialize(1, '2025-11-25'), body: '{' });
  expect([reply.status, (await reply.json()).error.code]).toEqual([400, -32700]);
});

describe('replicas', () => {
  async function retryElsewhere(env) {
    const [first, second] = await Promise.all([serve('modern', env), serve('modern', env)]);
    const asking = JSON.parse(call({ name: TOOL.elicitation }).body);
    asking.params._meta['io.modelcontextprotocol/clientCapabilities'] = { elicitation: {} };
    const post = async ({ url }) => (await send(url, { ...call(asking.params), body: JSON.stringify(asking) })).json();
    asking.params.requestState = (await post(first)).result.requestState;
    asking.params.inputResponses = { confirmation: { action: 'accept', content: { confirmed: true } } };
    return post(second);
  }

  test("refuse each other's request state unless they share a key", async () => {
    expect((await retryElsewhere({})).error.code).toBe(-32602);
    expect((await retryElsewhere({ STATE_KEY: 'shared' })).result.resultType).toBe('complete');
  });

  test("hear each other's changes on a shared bus", async () => {
    const env = { CHANGE_BUS: join(scratchFolder(), 'bus') };
    const servers = await Promise.all([serve('dual', env), serve('dual', env)]);
    const [listener, announcer] = await Promise.all(servers.map(({ url }) => connect(url)));
    let changes = 0;
    await listener.watchTools(() => changes++);
    await callCatalogue(announcer, TOOL.listChanged);
    await expect.poll(() => changes, { timeout: 60_000 }).toBeGreaterThan(0);
  });
});

test.each(BUILDS.filter(({ stdio }) => stdio))('$name answers over stdio, and ends with its input', async (build) => {
  const child = run(build.name, '--stdio');
  const draft =
    build.era === 'legacy' ? initialize(1, '2025-11-25') : modernRequest(1, 'server/discover', { toBase64 });
  child.process.stdin.write(`${draft.body}\n`);
  const { result } = JSON.parse(await once(child.process.stdout, 'data'));
  expect(result.protocolVersion ?? result.supportedVersions[0]).toBe(build.versions.at(-1));
  child.process.stdin.end();
  expect((await child.exited).code).toBe(0);
});

test('a server ends when its parent does', async () => {
  const { child } = await serve('legacy-stateless');
  child.process.stdin.end();
  expect((await child.exited).code).toBe(0);
});

test('an unknown build, or a port in use, is named', async () => {
  const child = run('http-sse', '--stdio');
  expect([(await child.exited).code, child.lastErrors()]).toEqual([2, expect.stringContaining('dual [--stdio]')]);
  const { port } = await serve('http-sse');
  await expect(startServer('http-sse', { PORT: `${port}` })).rejects.toThrow('EADDRINUSE');
});

test('the least recently used session or token makes room', () => {
  const evicted = [];
  const recent = new Recent(2, (value) => evicted.push(value));
  recent.keep('a', 1);
  recent.keep('b', 2);
  recent.use('a');
  recent.keep('c', 3);
  expect([[...recent.entries.keys()], evicted]).toEqual([['a', 'c'], [2]]);
});
