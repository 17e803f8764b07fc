import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { labOfUrl } from '../../lab/file/load.ts';
import { runLab } from '../../lab/run.ts';
import { type Asked, mutant, rpcError, rpcResult } from '../support/mutant.ts';
import { type RunningServer, startServer } from '../support/servers.ts';

const load = vi.hoisted(() => ({ average: 0 }));
vi.mock('node:os', async (original) => ({ ...(await original()), loadavg: () => [load.average] }));

let server: RunningServer;
beforeAll(async () => {
  server = await startServer('legacy-2025-11-25');
});
afterAll(() => server.stop());

/** The SDK clients use fetch, and the probe does not. */
const isFromSdk = ({ headers }: Asked) => headers['sec-fetch-mode'] !== undefined;

async function runAgainst(mutation, { call = undefined, ...options } = {}) {
  const url = await mutant(server.url, mutation);
  const usual = { stages: ['matrix'], only: 'sdk-2025-11-25', command: '', progress() {}, save() {} };
  return (await runLab(labOfUrl({ url, headers: [], call }), { ...usual, ...options })).run;
}

/** Lets the clients' first ten journeys begin, and then troubles every request. */
function later(trouble) {
  let journeys = 0;
  return {
    request(asked, response) {
      if (!isFromSdk(asked)) return;
      if (asked.method === 'initialize') journeys++;
      if (journeys > 10) return trouble(response);
    },
  };
}

function goAway({ socket: { server: front } }) {
  front.close().closeAllConnections();
  return 'handled';
}

test.each([
  ['a token that expires', () => ({ status: 401 }), 'needs credentials'],
  ['a rate limit that sets in', () => ({ status: 429 }), 'limited the rate'],
  ['an endpoint that goes away', goAway, 'unreachable'],
])('%s during the run is no fault of compatibility', async (_, trouble, reason) => {
  const run = await runAgainst(later(trouble));
  expect(run.cells).toMatchObject([{ outcome: 'not-run', reason: expect.stringContaining(reason) }]);
  expect(run.verdict.status).toBe('could-not-tell');
});

test('an instance that refuses a token which the others take is a fault', async () => {
  let lists = 0;
  const request = (asked) => isFromSdk(asked) && asked.method === 'tools/list' && ++lists % 4 === 0 && { status: 401 };
  expect((await runAgainst({ request })).cells).toMatchObject([{ outcome: 'intermittent', fails: true }]);
});

test.each([
  ['is not listed', 'serach', undefined],
  ['rejects its arguments', 'echo', (asked) => rpcError(asked, 200, -32602, 'query is required')],
  ['reports an error', 'echo', (asked) => rpcResult(asked, { isError: true, content: [] })],
])('a named tool that %s is held against no client', async (_, tool, answer) => {
  const callers = new Set();
  function request(asked) {
    if (asked.method !== 'tools/call') return;
    callers.add(isFromSdk(asked) ? 'client' : 'probe');
    return answer?.(asked);
  }
  const run = await runAgainst({ request }, { call: { tool, arguments: {} } });
  expect(run.verdict).toEqual({ status: 'could-not-tell', summary: expect.stringContaining(tool) });
  expect(callers).not.toContain('client');
});

test('a named tool that is slower than the timeout is held against no client', async () => {
  const callers = new Set();
  const request = (asked) => asked.method === 'tools/call' && callers.add(isFromSdk(asked)) && 'handled';
  const run = await runAgainst({ request }, { call: { tool: 'echo', arguments: {} }, timeoutMs: 2000 });
  expect(run.verdict.summary).toMatch(/Could not tell.*raise --timeout/);
  expect(callers).not.toContain(true);
});

/** Tracks the sessions that the server holds, behind a path that loses every third request of one. */
function losingSessions() {
  const open = new Set();
  let requests = 0;
  return {
    open,
    request: (asked) =>
      asked.headers['mcp-session-id'] && ++requests % 3 === 0 && rpcError(asked, 404, -32001, 'Session not found'),
    answer({ status, headers }, asked) {
      if (asked.verb === 'DELETE' && status < 300) open.delete(asked.headers['mcp-session-id']);
      if (asked.method === 'initialize' && isFromSdk(asked)) open.add(headers['mcp-session-id']);
    },
  };
}

test('sessions that the clients could not end are ended for them', async () => {
  const path = losingSessions();
  expect((await runAgainst(path)).cells).toMatchObject([{ fails: true, journeys: 20 }]);
  expect(path.open.size).toBe(0);
});

test('sessions are ended after an interruption too', async () => {
  const [interruption, open] = [new AbortController(), new Set()];
  function request(asked) {
    const session = asked.headers['mcp-session-id'];
    if (asked.verb === 'DELETE') open.delete(session);
    if (!isFromSdk(asked) || asked.method !== 'tools/list') return;
    if (open.add(session).size === 3) interruption.abort(new Error('Interrupted'));
    return 'handled';
  }
  await expect(runAgainst({ request }, { signal: interruption.signal })).rejects.toThrow('Interrupted');
  expect(open.size).toBe(0);
});

const onList = (answer) => ({
  request(asked, response) {
    if (!isFromSdk(asked) || asked.method !== 'tools/list') return;
    answer(response);
    return 'handled';
  },
});
const hang = onList(() => {});
const trickle = onList((response) => response.writeHead(200, { 'content-type': 'application/json' }).write(' '));
const reset = onList((response) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: {', () => response.destroy()),
);

test.each([
  ['hangs', 0, hang, 'broken', /tools\/list.*raise --timeout/],
  ['hangs', 10_000, hang, 'not-run', /overloaded/],
  ['trickles', 0, trickle, 'broken', /tools\/list.*raise --timeout/],
  ['resets', 10_000, reset, 'broken', /tools\/list broke off/],
])('a server that %s, at a load average of %i', async (_, average, mutation, outcome, reason) => {
  load.average = average;
  onTestFinished(() => void Object.assign(load, { average: 0 }));
  const run = await runAgainst(mutation, { timeoutMs: 2000 });
  expect(run.cells).toMatchObject([{ outcome, reason: expect.stringMatching(reason) }]);
  expect(run.cells[0].journeys).toBeLessThan(20);
  expect(run.verdict.status).toBe(outcome === 'broken' ? 'faulty' : 'could-not-tell');
});

test('a reply that never ends is cut off, and judged neither way', async () => {
  const spaces = Buffer.alloc(2 ** 20, ' ');
  let sent = 0;
  const flood = onList((response) => {
    const more = (error?) => error || response.destroyed || ++sent > 1000 || response.write(spaces, more);
    response.writeHead(200, { 'content-type': 'application/json' });
    more();
  });
  const run = await runAgainst(flood);
  expect(run.cells).toMatchObject([{ outcome: 'not-run', reason: expect.stringContaining('over 16 MiB') }]);
  expect(sent).toBeLessThan(1000);
});

test('large replies shorten a cell, which still works', async () => {
  function answer({ message }, asked) {
    if (isFromSdk(asked) && asked.method === 'tools/list')
      message.result.tools[0].description = 'lorem '.repeat(500_000);
  }
  const [cell] = (await runAgainst({ answer })).cells;
  expect(cell.outcome).toBe('works');
  expect(cell.journeys).toBeLessThan(20);
});

test('no client is sent after a reply that was too large for the probe', async () => {
  const askers = new Set();
  function request(asked) {
    askers.add(isFromSdk(asked) ? 'client' : 'probe');
    if (asked.method === 'tools/list')
      return rpcResult(asked, { tools: JSON.parse('['.repeat(300) + ']'.repeat(300)) });
  }
  expect((await runAgainst({ request })).verdict.status).toBe('could-not-tell');
  expect(askers).toEqual(new Set(['probe']));
});
