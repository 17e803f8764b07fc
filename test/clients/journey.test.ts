import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { sdkWalker } from '../../clients/journey.ts';
import { SDK_CLIENTS } from '../../clients/sdk/clients.ts';
import { listen } from '../../system/ports.ts';
import { type RunningServer, startServer } from '../support/servers.ts';

let server: RunningServer;
beforeAll(async () => {
  server = await startServer('dual-sessions');
});
afterAll(() => server.stop());

const walker = (name) => sdkWalker(SDK_CLIENTS.find((client) => client.name === name));
const catalogue = (...features) => ({ kind: 'catalogue', token: 't', features });

/** A proxy that notes each request. `divert` may give a status to answer with, or 'hang' for a stream that stays empty. */
async function proxy(divert = () => undefined) {
  const seen = [];
  const open = new Set();
  const listener = createServer(async (incoming, reply) => {
    const body = await text(incoming);
    const message = body ? JSON.parse(body) : {};
    const label = message.method ?? (body ? 'response' : incoming.method);
    seen.push({ label, message });
    open.add(reply.on('close', () => open.delete(reply)));
    const diverted = divert(label);
    if (diverted === 'hang') return reply.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
    if (diverted) return reply.writeHead(diverted).end('diverted');
    const upstream = request(server.url, { method: incoming.method, headers: incoming.headers }, (answer) => {
      reply.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(reply);
    });
    upstream.on('error', () => {}).end(body);
    reply.on('close', () => upstream.destroy());
  });
  onTestFinished(() => listener.close().closeAllConnections());
  const url = `http://127.0.0.1:${await listen(listener)}/mcp`;
  return { url, seen, open, labels: () => seen.map(({ label }) => label).filter((label) => label !== 'GET') };
}

describe("on a user's server", () => {
  test('a client only lists, offers no elicitation, and ends its session', async () => {
    const { url, seen, labels } = await proxy();
    const journey = await walker('sdk-2025-11-25').walk(url, { kind: 'user' });
    expect(journey).toMatchObject({ succeeded: true, version: '2025-11-25', features: {} });
    expect(labels().slice(2)).toEqual(['tools/list', 'prompts/list', 'resources/list', 'DELETE']);
    expect(seen[0].message.params.capabilities).toEqual({});
  });

  test('the named tool is called once, and its error fails the journey', async () => {
    const { url, labels } = await proxy();
    const call = { tool: 'count', arguments: { steps: 'many' } };
    const journey = await walker('sdk2-auto').walk(url, { kind: 'user', call });
    expect(journey).toMatchObject({ succeeded: false, error: expect.stringContaining('count reported an error') });
    expect(labels().filter((label) => label === 'tools/call')).toHaveLength(1);
  });
});

test("a failed step ends the journey in the client's own words, and the session is still ended", async () => {
  const { url, labels } = await proxy((label) => label === 'tools/list' && 502);
  const journey = await walker('sdk-2024-11-05').walk(url, catalogue('prompt'));
  expect(journey.error).toBe('Error POSTing to endpoint (HTTP 502): diverted');
  expect(Object.keys(journey.steps)).toEqual(['connect', 'list', 'close']);
  expect(labels().at(-1)).toBe('DELETE');
});

test('a failed close is reported without failing the journey', async () => {
  const { url } = await proxy((label) => label === 'DELETE' && 404);
  const journey = await walker('sdk2-default').walk(url, catalogue());
  expect(journey).toMatchObject({ succeeded: true, steps: { close: { ok: false } } });
});

test.each([
  ['list-changed', 'GET', 'Failed to open SSE stream'],
  ['elicitation', 'response', 'Failed to send response'],
])('%s is lost at once when its %s is refused', async (feature, refused, error) => {
  const { url } = await proxy((label) => label === refused && 404);
  for (const client of ['sdk-2025-06-18', 'sdk-2025-11-25', 'sdk2-default']) {
    const { features } = await walker(client).walk(url, catalogue(feature));
    expect(features[feature]).toEqual({ ok: false, error: expect.stringContaining(error) });
  }
});

test.each(SDK_CLIENTS)('$name gives up on a silent server, leaving no request or timer behind', async (client) => {
  await client.load();
  const { url, open } = await proxy(() => 'hang');
  const [started, cleared] = [vi.spyOn(globalThis, 'setTimeout'), vi.spyOn(globalThis, 'clearTimeout')];
  onTestFinished(() => vi.restoreAllMocks());
  const journey = await sdkWalker(client).walk(url, catalogue(), { timeoutMs: 200 });
  expect(journey.steps).toEqual({ connect: { ok: false, timedOut: true, error: 'No answer within 0.2 s.' } });
  const requestTimers = started.mock.results.filter((_, at) => started.mock.calls[at][1] === 60_000);
  const left = () => requestTimers.filter(({ value }) => !cleared.mock.calls.some(([timer]) => timer === value));
  await expect.poll(() => open.size + left().length, { timeout: 30_000 }).toBe(0);
});

test('an abort rejects the walk', async () => {
  const controller = new AbortController();
  const { url } = await proxy((label) => label === 'tools/call' && (controller.abort(new Error('stop')) ?? 'hang'));
  await expect(walker('sdk2-auto').walk(url, catalogue(), { signal: controller.signal })).rejects.toThrow('stop');
});
