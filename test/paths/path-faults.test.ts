import { describe, expect, test } from 'vitest';
import { probed, sharedServers } from '../support/fleets.ts';
import { mutant, rpcError, serve } from '../support/mutant.ts';
import { lacks } from '../support/tools.ts';

const { urlOf, balanced } = sharedServers();
const FEW = { samples: 6 };
const ECHO = { tool: 'echo', arguments: { text: 'hello', region: 'north' } };

const WRONG = {
  'MCP-Protocol-Version': '2025-03-26',
  'Mcp-Method': 'tools/call',
  'Mcp-Name': 'other',
  'Mcp-Param-Region': 'south',
  'Mcp-Session-Id': 'other',
};
const faultsOf = (header, direction) => [
  { fault: 'drop', header, in: direction },
  { fault: 'double', header, in: direction },
  { fault: 'rewrite', header, in: direction, to: WRONG[header] },
];
const HEADER_FAULTS = [
  ...Object.keys(WRONG).flatMap((header) => faultsOf(header, 'request')),
  ...faultsOf('Mcp-Session-Id', 'reply'),
];

describe.each([
  ['reports what reached it', async (url) => url, FEW],
  ['reports nothing', (url) => mutant(url), { ...FEW, call: ECHO }],
])('in front of a server that %s', (_, front, options) => {
  const through = async (faults) => probed(await front(await balanced({ servers: ['H1'], faults })), options);

  test('a path with no fault gives no finding', async () => {
    const { findings, passed } = await through([]);
    expect(findings.filter(({ blame, level }) => blame !== 'server' || level !== 'advice')).toEqual([]);
    expect(passed).toEqual(
      expect.arrayContaining(['path/request-header', 'path/reply-header', 'path/buffered-stream']),
    );
  });

  test.each(HEADER_FAULTS)('$fault $header in the $in is one finding against the path', async (fault) => {
    const { faults, rules } = await through([fault]);
    expect(rules).toEqual([`path/${fault.in}-header`]);
    expect(faults[0].summary).toContain(fault.header);
  });

  test('replaced error bodies are one finding against the path', async () => {
    expect((await through([{ fault: 'replace-errors' }])).rules).toEqual(['path/replaced-error']);
  });
});

describe.each(['embedded', 'haproxy', 'nginx'] as const)('on %s', (kind) => {
  const through = async (fault, options = {}) =>
    probed(await balanced({ servers: ['D1'], faults: [fault] }, kind), { ...FEW, ...options });

  test.skipIf(kind !== 'embedded' && lacks(kind))('idle streams that are cut are reported with the time', async () => {
    const { faults, rules } = await through({ fault: 'cut-idle-streams', seconds: 1 }, { idleMs: 20_000 });
    expect(rules).toEqual(['path/idle-stream-cut']);
    expect(faults[0].actual).toMatch(/after about \d\.\d s/);
  });
});

test('a buffered stream is one finding against the path', async () => {
  const url = await balanced({ servers: ['D1'], faults: [{ fault: 'buffer-streams' }] });
  expect((await probed(url, FEW)).rules).toEqual(['path/buffered-stream']);
});

test('idle streams are waited on only when asked', async () => {
  const url = await urlOf('L1');
  expect((await probed(url, FEW)).untested.map(({ rule }) => rule)).toContain('path/idle-stream-cut');
  expect((await probed(url, { ...FEW, idleMs: 1200 })).passed).toContain('path/idle-stream-cut');
});

test.each([
  ['L1', 'drop'],
  ['L1', 'double'],
  ['D1', 'drop'],
  ['M1', 'drop'],
])('on %s, a version header that the path does %s is not blamed on the server', async (server, fault) => {
  const url = await balanced({ servers: [server], faults: [{ fault, header: 'MCP-Protocol-Version' }] });
  expect((await probed(url, FEW)).rules).toEqual(['path/request-header']);
  const { faults } = await probed(await mutant(url), FEW);
  for (const { blame, actual, fix } of faults) expect(`${blame} ${actual} ${fix}`).toMatch(/path|proxy/);
});

test.each(['bogus', '2026-07-28'])(
  'a version header that is rewritten to %s is not taken for a mixed fleet',
  async (to) => {
    const url = await balanced({ servers: ['D1'], faults: [{ fault: 'rewrite', header: 'MCP-Protocol-Version', to }] });
    expect(await probed(await mutant(url), FEW)).toMatchObject({ era: 'dual', rules: ['path/request-header'] });
  },
);

test('an inferred fault says that the server could be the cause', async () => {
  const url = await mutant(await urlOf('D1'), { request: ({ headers }) => delete headers['mcp-method'] });
  expect((await probed(url, FEW)).faults).toMatchObject([
    { blame: 'path', actual: expect.stringContaining('inferred') },
  ]);
});

test('a gateway that forwards the modern version to a legacy upstream is one finding', async () => {
  const url = await mutant(await urlOf('D1'), {
    request: (asked) =>
      asked.isModern &&
      asked.method !== 'server/discover' &&
      rpcError(asked, 400, -32000, 'Unsupported protocol version: 2026-07-28 (supported versions: 2025-11-25)'),
  });
  expect((await probed(url, FEW)).rules).toEqual(['path/gateway-version']);
});

test.each([
  ['keeps its body', (answer) => ({ ...answer, status: 500 })],
  ['is quoted', ({ message }) => ({ status: 500, body: JSON.stringify({ upstream: JSON.stringify(message) }) })],
  [
    'becomes a page',
    () => ({ status: 502, headers: { 'content-type': 'text/html' }, body: '<html>Bad Gateway</html>' }),
  ],
])('an error that is wrapped in a server error and %s is one finding', async (_, wrap) => {
  for (const server of ['D1', 'L1']) {
    const url = await mutant(await urlOf(server), { answer: (answer) => answer.status >= 400 && wrap(answer) });
    expect((await probed(url, FEW)).rules).toEqual(['path/replaced-error']);
  }
});

describe('a redirect', () => {
  const redirecting = async (status, location) =>
    mutant(await urlOf('D1'), {
      request: (asked) =>
        asked.path === '/mcp' ? { status, headers: { location } } : Object.assign(asked, { path: '/mcp' }),
    });

  test.each([
    [307, 'advice'],
    [301, 'hazard'],
  ])('with %i to the same origin is followed, and is %s', async (status, level) => {
    const { era, findings } = await probed(await redirecting(status, '/mcp/'), FEW);
    expect(era).toBe('dual');
    expect(findings.filter(({ blame }) => blame === 'path')).toMatchObject([{ rule: 'path/redirect', level }]);
  });

  test('to another origin is reported, and not followed', async () => {
    let visits = 0;
    const elsewhere = await serve((_, response) => void response.end(String(visits++)));
    expect((await probed(await redirecting(307, elsewhere), FEW)).rules).toEqual(['path/redirect']);
    expect(visits).toBe(0);
  });
});
