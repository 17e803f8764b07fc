import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { loadSchema } from '../../core/results/load.ts';
import { startChild } from '../../system/child.ts';
import { packagePath } from '../../system/paths.ts';
import { freePort } from '../../system/ports.ts';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { type Fleet, measured, rulesOf, startFleet } from '../support/load.ts';
import { type Asked, type Mutation, mutant, rpcError } from '../support/mutant.ts';
import { lacks } from '../support/tools.ts';

vi.mock('node:os', async (original) => ({ ...(await original()), loadavg: vi.fn(() => [0, 0, 0]) }));

/** A server of a stranger's, which keeps what it saw. `intercept` may answer in its place. */
async function watch(upstream: string, intercept: Mutation['request'] = () => {}) {
  const seen: (Asked & { at: number })[] = [];
  const open = new Set<string>();
  const url = await mutant(upstream, {
    request(asked, response) {
      seen.push({ ...asked, at: Date.now() });
      return intercept(asked, response);
    },
    answer({ status, headers }, asked) {
      if (asked.method === 'initialize' && headers['mcp-session-id']) open.add(headers['mcp-session-id']);
      if (asked.verb === 'DELETE' && status < 300) open.delete(asked.headers['mcp-session-id']);
    },
  });
  return { url, seen, open };
}

const isListing = (body: string) => body.includes('tools/list');

describe.skipIf(lacks('k6'))('load on a server of the user', () => {
  let fleet: Fleet;
  let upstream: string;
  beforeAll(async () => {
    fleet = await startFleet([
      ['both-1', 'dual-sessions'],
      ['both-2', 'dual-sessions'],
    ]);
    upstream = fleet.urlOf('both-1');
  });
  afterAll(() => fleet.stop());

  const load = (url: string, more: string[] = [], env = {}) =>
    runCli(['load', url, '--duration', '1', ...more], { env });

  test('runs what applies, calls no tool whatever the environment says, and ends its sessions', async () => {
    const { url, seen, open } = await watch(upstream);
    const result = await load(url, ['--json'], { MCP_CALL: '{"tool":"echo"}', K6_VUS: '0', K6_DURATION: '1h' });
    const document = loadSchema.parse(result.json());
    expect([result.code, document.era, document.findings]).toEqual([0, 'dual', []]);
    expect(document.measurements.map(({ scenario }) => scenario)).toEqual([
      'headers',
      'handshake',
      'affinity',
      'mixed',
    ]);
    expect(document.skipped).toMatchObject([{ scenario: 'state' }]);
    expect(seen.filter(({ body }) => body.includes('tools/call'))).toEqual([]);
    expect(open).toEqual(new Set());
  });

  test('exits 1 on a fleet that loses sessions, and prints none of the credentials that it sent', async () => {
    const secrets = ['tok-8f3a9c1d7e5b', 'key-2b6d4f8a0c9e', 'query-7c1e5a9d3f2b'];
    const har = join(scratchFolder(), 'load.har');
    await fleet.behind({ servers: ['both'] }, async (balanced) => {
      const { url, seen } = await watch(balanced);
      const args = ['--scenario', 'affinity', '--bearer-env', 'TOKEN', '-H', `X-Key: ${secrets[1]}`, '--har', har];
      const { code, stdout, stderr } = await load(`${url}?key=${secrets[2]}`, args, { TOKEN: secrets[0] });
      expect([code, stdout]).toEqual([1, expect.stringContaining('fleet/session-affinity')]);
      expect(new Set(seen.map(({ headers }) => `${headers.authorization} ${headers['x-key']}`))).toEqual(
        new Set([`Bearer ${secrets[0]} ${secrets[1]}`]),
      );
      for (const secret of secrets) expect(stdout + stderr + readFileSync(har, 'utf8')).not.toContain(secret);
    });
  });

  test('follows no redirect to another origin', async () => {
    const elsewhere = await watch(upstream);
    const { url } = await watch(
      upstream,
      ({ body }) => isListing(body) && { status: 307, headers: { Location: elsewhere.url } },
    );
    const measurement = await measured('handshake', url, { calls: [], journeys: 6 });
    expect([measurement.failures, elsewhere.seen]).toEqual([{ redirected: 6 }, []]);
  });

  test('loads the address to which the endpoint has moved on its own origin', async () => {
    const { url } = await watch(
      upstream,
      ({ path }) => path === '/mcp' && { status: 307, headers: { Location: '/mcp/' } },
    );
    const { measurements } = (await load(url, ['--scenario', 'handshake', '--json'])).json();
    expect(measurements).toMatchObject([{ failed: { count: 0 } }]);
  });

  test('waits as a 429 asks, and holds it against nobody', async () => {
    let listings = 0;
    const { url, seen, open } = await watch(
      upstream,
      ({ body }) => isListing(body) && ++listings === 4 && { status: 429, headers: { 'Retry-After': '2' } },
    );
    const measurement = await measured('handshake', url, { calls: [], vus: 1, journeys: 9 });
    expect(measurement).toMatchObject({ passed: true, rateLimited: 1, failed: { count: 0 } });
    const limited = seen.indexOf(seen.filter(({ body }) => isListing(body))[3]);
    expect(seen[limited + 1].at - seen[limited].at).toBeGreaterThan(1900);
    expect(open).toEqual(new Set());
  });

  test('failures that no rule explains are still a finding, with their exchanges', async () => {
    let listings = 0;
    const { url } = await watch(upstream, ({ body }) => isListing(body) && ++listings % 4 === 0 && { status: 503 });
    const measurement = await measured('handshake', url, { calls: [] });
    expect([measurement.failures, rulesOf(measurement)]).toEqual([{ 'http 503': 6 }, ['load/failed-requests']]);
    expect(measurement.findings[0].evidence[0].reply.status).toBe(503);
  });

  test('a server that hangs, or resets mid-reply, has that counted by kind and kept out of the latencies', async () => {
    let listings = 0;
    const { url } = await watch(upstream, ({ body }, reply) => {
      const turn = isListing(body) ? ++listings : 0;
      if (turn === 2)
        reply.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('data: {', () => reply.destroy());
      return (turn === 1 || turn === 2) && 'handled';
    });
    const { failures, failed, latency } = await measured('handshake', url, {
      calls: [],
      journeys: 6,
      timeoutSeconds: 4,
    });
    expect([failures, latency.samples]).toEqual([{ 'connection-cut': 1, timeout: 1 }, failed.of - 2]);
  });

  test('a server that stops answering is a finding, unless this machine is overloaded', async () => {
    async function stalling(load: number) {
      vi.mocked(loadavg).mockReturnValue([load, load, load]);
      const { url } = await watch(upstream, ({ body }) => isListing(body) && 'handled');
      const pace = { journeys: undefined, seconds: 1, rate: 20, timeoutSeconds: 2 };
      return measured('handshake', url, { calls: [], clients: ['modern'], ...pace });
    }
    const measurement = await stalling(0);
    expect([rulesOf(measurement), measurement.generator]).toEqual([['load/failed-requests'], { saturated: false }]);
    await expect(stalling(1e6)).rejects.toThrow(/overloaded/);
  });

  test('a server without tools, or with a huge and deeply nested list, is no fault', async () => {
    const nested = JSON.parse(`${'['.repeat(1000)}${']'.repeat(1000)}`);
    const edits = [
      (result) => delete result.capabilities?.tools,
      (result) =>
        result.tools?.push({ name: 'big', description: 'x'.repeat(1e6), inputSchema: { type: 'object', nested } }),
    ];
    for (const edit of edits) {
      const url = await mutant(upstream, { answer: ({ message }) => void (message?.result && edit(message.result)) });
      expect(await measured('handshake', url, { calls: [], journeys: 6 })).toMatchObject({
        passed: true,
        findings: [],
      });
    }
  });

  test("keeps no cookie, since the SDKs' clients do not", async () => {
    const { url, seen } = await watch(upstream, (_, reply) => void reply.setHeader('Set-Cookie', 'route=1; Path=/'));
    await measured('mixed', url, { journeys: 3, vus: 1 });
    expect(seen.filter(({ headers }) => headers.cookie)).toEqual([]);
  });

  test('a server so slow that the run ends before any long session does is no fault', async () => {
    const { url, open } = await watch(upstream, ({ body }) => isListing(body) && delay(500));
    const pace = { journeys: undefined, seconds: 1, vus: 1, rate: 1 };
    const { passed, sessions } = await measured('affinity', url, { calls: [], ...pace });
    expect([passed, sessions.lost.count, open.size]).toEqual([true, 0, 0]);
  });

  test('credentials that may not call the named tool are no fault of the server', async () => {
    const { url } = await watch(upstream, (asked) => asked.method === 'tools/call' && rpcError(asked, 403, -32001));
    await expect(measured('mixed', url, { journeys: 3 })).rejects.toThrow(/403 to the named tool/);
  });

  test('says when k6 ran out of VUs', async () => {
    const { generator } = await measured('mixed', upstream, { journeys: undefined, seconds: 1, vus: 1, rate: 5000 });
    expect(generator).toEqual({ saturated: true, reason: expect.stringContaining('never started') });
  });

  test('ends the sessions that are open when it is interrupted', async () => {
    const server = new EventEmitter();
    const { url, open } = await watch(upstream, ({ message }) => {
      const isMidSession = message?.id === 20 && message.method === 'tools/list';
      return isMidSession && server.emit('stalled') && 'handled';
    });
    const { child, done } = startCli(['load', url, '--scenario', 'affinity', '--duration', '60', '--vus', '1']);
    await once(server, 'stalled');
    expect(open.size).toBe(1);
    child.kill('SIGINT');
    expect([(await done).code, open.size]).toEqual([3, 0]);
  });

  test('cannot tell without an endpoint, credentials, a working call or k6', async () => {
    const locked = await watch(upstream, () => ({ status: 401, headers: { 'WWW-Authenticate': 'Bearer' } }));
    const results = await Promise.all([
      load(`http://127.0.0.1:${await freePort()}/mcp`),
      load(locked.url),
      load(upstream, ['--scenario', 'mixed', '--call', 'no-such-tool']),
      load(upstream, [], { PATH: '' }),
    ]);
    expect(results.map(({ code, stdout, stderr }) => [code, stdout + stderr])).toEqual(
      [/refused|reach/i, /--bearer-env/, /named tool failed/, /k6 is not on the PATH/].map((words) => [
        3,
        expect.stringMatching(words),
      ]),
    );
  });

  test.each([
    ['--scenario', 'soak'],
    ['--vus', '0'],
    ['--duration', '0.5'],
    ['--rate', 'fast'],
  ])('refuses %s %s', async (...args) => {
    expect((await load(upstream, args)).code).toBe(2);
  });

  test('the TypeScript runs under plain k6, whose exit code follows the thresholds', async () => {
    async function k6(url: string) {
      const args = [
        'run',
        '--no-usage-report',
        '--address=',
        packagePath('scenarios/headers.ts'),
        '-e',
        `MCP_URL=${url}`,
      ];
      return (await startChild('k6', { args, env: { MCP_DURATION: '1' } }).exited).code;
    }
    const faults = [{ fault: 'drop', header: 'Mcp-Name' }];
    const codes = [
      k6(upstream),
      fleet.behind({ servers: ['both-1'], faults }, k6),
      k6(`http://127.0.0.1:${await freePort()}/mcp`),
    ];
    expect(await Promise.all(codes)).toEqual([0, 99, 108]);
  });
});
