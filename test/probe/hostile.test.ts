import type { RequestListener, ServerResponse } from 'node:http';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { probe } from '../../clients/probe/probe.ts';
import { freePort } from '../../system/ports.ts';
import { mutant, rpcError, serve } from '../support/mutant.ts';
import { sharedBuilds } from '../support/servers.ts';
import { probed } from './support.ts';

const urlOf = sharedBuilds();
const JSON_TYPE = { 'Content-Type': 'application/json' };

function pour(response: ServerResponse, piece: string) {
  const write = () => response.write(piece, (error) => error || setImmediate(write));
  write();
}

const HOSTILE: [name: string, cause: RegExp, handler: RequestListener][] = [
  ['a web page', /web page/, (_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('<html>')],
  ['some other JSON', /not an MCP endpoint/, (_, response) => response.writeHead(200, JSON_TYPE).end('{"ok":true}')],
  ['nothing at this path', /404.*Check the path/, (_, response) => response.writeHead(404).end()],
  ['a gateway with no server', /gateway.*503/, (_, response) => response.writeHead(503).end()],
  [
    'a demand for credentials',
    /needs credentials.*--bearer-env/,
    (_, response) => response.writeHead(401, { 'WWW-Authenticate': 'Bearer' }).end(),
  ],
  ['a reset', /closed with no reply/, (request) => request.socket.resetAndDestroy()],
  [
    'a reset mid-body',
    /broke off/,
    (_, response) => response.writeHead(200, JSON_TYPE).write('{"js', () => response.destroy()),
  ],
  ['a reply that is not HTTP', /not HTTP/, (request) => request.socket.end('SSH-2.0-OpenSSH\r\n')],
  ['an endless body', /too large/, (_, response) => pour(response.writeHead(200, JSON_TYPE), ' '.repeat(1 << 20))],
  [
    'an endless stream',
    /too large/,
    (_, response) =>
      pour(response.writeHead(200, { 'Content-Type': 'text/event-stream' }), `:${'x'.repeat(1 << 20)}\n\n`),
  ],
  [
    'a compression bomb',
    /too large/,
    (_, response) =>
      response.writeHead(200, { ...JSON_TYPE, 'Content-Encoding': 'gzip' }).end(gzipSync(Buffer.alloc(20 << 20, ' '))),
  ],
  [
    'deeply nested JSON',
    /nested/,
    (_, response) =>
      response.writeHead(200, JSON_TYPE).end(`{"jsonrpc":"2.0","id":1,"result":${'['.repeat(1e5)}${']'.repeat(1e5)}}`),
  ],
  [
    'a long rate limit',
    /rate limiting.*3600 s/,
    (_, response) => response.writeHead(429, { 'Retry-After': '3600' }).end(),
  ],
  [
    'a rate limit that never lifts',
    /rate limiting/,
    (_, response) => response.writeHead(429, { 'Retry-After': '0' }).end(),
  ],
];

async function expectNoVerdict(url: string, cause: RegExp, timeoutMs = 60_000) {
  const { result } = await probe({ url, headers: [] }, { timeoutMs });
  expect(result).toMatchObject({
    era: 'unknown',
    versions: [],
    findings: [],
    couldNotTell: expect.stringMatching(cause),
  });
  expect(result.requests).toBeLessThan(12);
}

describe('ends with the cause and no verdict', () => {
  test.each(HOSTILE)('on %s', async (_, cause, handler) => expectNoVerdict(await serve(handler), cause));
  test('on silence', async () => expectNoVerdict(await serve(() => {}), /silent/, 200));
  test('on a closed port', async () => expectNoVerdict(`http://127.0.0.1:${await freePort()}/mcp`, /Nothing accepts/));
  test('on TLS to a plain port', async () =>
    expectNoVerdict((await serve(() => {})).replace('http', 'https'), /plain HTTP/));

  test('on a trickle', async () => {
    const url = await serve((_, response) => {
      const drip = setInterval(() => response.write(' '), 10);
      response.writeHead(200, JSON_TYPE).on('close', () => clearInterval(drip));
    });
    await expectNoVerdict(url, /--timeout/, 300);
  });
});

test('a list that needs credentials is not a pass', async () => {
  const url = await mutant(await urlOf('dual'), {
    request: ({ method }) => method === 'tools/list' && { status: 401 },
  });
  expect(await probed(url)).toMatchObject({
    era: 'dual',
    found: [],
    couldNotTell: expect.stringMatching(/tools\/list.*credentials/),
  });
});

test.each([
  ['modern', [], /^The server speaks only "2027-06-01".*newer mcp-lab/, 'refused'],
  ['dual', [], /^Its modern lane speaks only "2027-06-01"/, 'refused'],
  ['dual', ['2025-11-25'], /^Its modern lane speaks only "2027-06-01"/, 'works'],
])('a %s server that lists %j and a later revision is not a pass', async (era, others, cause, dual) => {
  const data = { supported: ['2027-06-01', ...others], requested: '2026-07-28' };
  const url = await mutant(await urlOf(era), {
    request: (asked) => (asked.isModern || era === 'modern') && rpcError(asked, 400, -32022, 'No', data),
  });
  expect(await probed(url)).toMatchObject({
    era,
    found: [],
    couldNotTell: expect.stringMatching(cause),
    fits: { 'dual-era': dual, 'modern-only': 'refused' },
  });
});

test.each([
  ['notifications/initialized', 'unknown'],
  ['ping', 'works'],
])('a server that never finishes with %s is not a pass', async (unanswered, fit) => {
  const url = await mutant(await urlOf('legacy-2025-11-25'), {
    request: ({ method }, response) => method === unanswered && response.destroy() && 'handled',
  });
  expect(await probed(url)).toMatchObject({
    couldNotTell: expect.stringContaining(`${unanswered} could not be judged`),
    fits: { 'legacy 2025-11-25': fit },
  });
});

test('paging without end is cut off, and said to be', async () => {
  let pages = 0;
  const url = await mutant(await urlOf('modern'), {
    answer: ({ message }) =>
      message?.result?.prompts && Object.assign(message.result, { nextCursor: `page-${++pages}` }),
  });
  const { found, untested } = await probed(url);
  expect([found, pages]).toEqual([[], 500]);
  expect(untested).toContainEqual({ rule: 'result/paging', reason: expect.stringContaining('more pages') });
});

test('a passing rate limit is waited out, and is no fault', async () => {
  let requests = 0;
  const url = await mutant(await urlOf('dual-sessions'), {
    request: (asked) =>
      [20, 50].includes(++requests) && { ...rpcError(asked, 429, -32000), headers: { 'retry-after': '1' } },
  });
  const { trace, ...result } = await probed(url);
  expect(result).toMatchObject({ era: 'dual', found: [], couldNotTell: undefined });
  const limited = trace.find(({ reply }) => reply?.status === 429);
  const refusedAt = limited.startedAt + limited.durationMs;
  expect(trace.filter(({ startedAt }) => startedAt > refusedAt + 1 && startedAt < refusedAt + 990)).toEqual([]);
});

test('a redirect to another origin is not followed', async () => {
  let visits = 0;
  const elsewhere = await serve((_, response) => response.end(String(++visits)));
  const url = await serve((_, response) => response.writeHead(307, { Location: elsewhere }).end());
  const { couldNotTell } = await probed(url, { headers: [['Authorization', 'Bearer sesame-1234567890']] });
  expect([visits, couldNotTell]).toEqual([0, expect.stringContaining(elsewhere)]);
});

test('an HTTP+SSE endpoint on another origin is not posted to', async () => {
  let visits = 0;
  const elsewhere = await serve((_, response) => response.end(String(++visits)));
  const url = await serve(({ method }, response) =>
    method === 'GET'
      ? response
          .writeHead(200, { 'Content-Type': 'text/event-stream' })
          .write(`event: endpoint\ndata: ${elsewhere}\n\n`)
      : response.writeHead(405).end(),
  );
  expect(await probed(url)).toMatchObject({
    transport: 'http+sse',
    versions: [],
    couldNotTell: expect.stringContaining('HTTP+SSE'),
  });
  expect(visits).toBe(0);
});

describe('every session that was opened is ended', () => {
  async function countingSessions(pool: string[], onIssue = (_open: number) => {}) {
    const open = new Set<string>();
    let turn = 0;
    const url = await mutant(pool[0], {
      request: (asked) => Object.assign(asked, { upstream: pool[turn++ % pool.length] }),
      answer({ status, headers }, asked) {
        if (asked.verb === 'DELETE' && status === 200) open.delete(asked.headers['mcp-session-id']);
        if (asked.method === 'initialize' && headers['mcp-session-id'])
          onIssue(open.add(headers['mcp-session-id']).size);
      },
    });
    return { url, open };
  }

  test('behind a balancer with no affinity', async () => {
    const pool = await Promise.all(['a', 'b'].map((name) => urlOf('legacy-2025-11-25', name)));
    const { url, open } = await countingSessions(pool);
    expect((await probed(url)).found).toEqual(['hazard fleet/session-affinity']);
    expect([...open]).toEqual([]);
  });

  test('when the probe is aborted with handshakes under way', async () => {
    const controller = new AbortController();
    const { url, open } = await countingSessions(
      [await urlOf('dual-sessions')],
      (count) => count === 3 && controller.abort(new Error('Stop')),
    );
    await expect(probed(url, { signal: controller.signal })).rejects.toThrow('Stop');
    expect([...open]).toEqual([]);
  });
});
