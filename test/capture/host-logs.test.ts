// The lines have the shapes that each program writes.
import { inspect } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withPrintedAsJson } from '../../core/capture/printed.ts';
import { explainText } from '../../lab/explain.ts';

const [OLD, NEW] = ['2025-06-18', '2025-11-25'];
const rpc = (message) => ({ jsonrpc: '2.0', ...message });
const OPEN = rpc({
  id: 0,
  method: 'initialize',
  params: { protocolVersion: NEW, capabilities: {}, clientInfo: { name: 'host' } },
});
const opened = (protocolVersion = NEW) =>
  rpc({
    id: 0,
    result: {
      protocolVersion,
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: 's', version: '1' },
    },
  });
const READY = rpc({ method: 'notifications/initialized' });
const LIST = rpc({ id: 1, method: 'tools/list' });
const LISTED = rpc({ id: 1, result: { tools: [{ name: 'add', inputSchema: { type: 'object' } }] } });
const HEALTHY = [OPEN, opened(), READY, LIST, LISTED];

function gist(text: string, known = {}) {
  const { findings, conversations } = explainText(text, known).explanation;
  return {
    faults: findings.filter(({ level }) => level !== 'advice').map(({ rule }) => rule),
    kinds: conversations.map(({ diagnosis }) => diagnosis.kind),
    summary: conversations[0].diagnosis.summary,
  };
}
const CLEAN = { faults: [], kinds: ['agreed'] };
const doubt = (words: string) => ({ faults: [], kinds: ['could-not-tell'], summary: expect.stringContaining(words) });

describe('messages that were printed as objects', () => {
  const python = (...more: string[]) =>
    [
      `root=JSONRPCRequest(method='initialize', params={'protocolVersion': '${NEW}', 'capabilities': {}, 'clientInfo': {'name': 'mcp'}}, jsonrpc='2.0', id=0)`,
      `root=JSONRPCResponse(jsonrpc='2.0', id=0, result={'protocolVersion': '${NEW}', 'capabilities': {'tools': {'listChanged': False}}, 'serverInfo': {'name': "Bo's", 'version': '1'}})`,
      "SessionMessage(message=JSONRPCMessage(root=JSONRPCNotification(method='notifications/initialized', params=None, jsonrpc='2.0')), metadata=None)",
      "root=JSONRPCRequest(method='tools/list', params=None, jsonrpc='2.0', id=1)",
      ...more,
    ]
      .map((line, at) => `[D 2027-01-04 10:00:0${at},518 mcp.client.streamable_http] message: ${line}`)
      .join('\n');

  test("Python's are read", () => {
    const noStream = "GET stream error: Client error '405 Method Not Allowed' for url 'https://shop.example/mcp'";
    expect(gist(python(noStream))).toMatchObject(CLEAN);
    const refusal =
      "root=JSONRPCError(jsonrpc='2.0', id=1, error=ErrorData(code=-32602, message='Invalid request parameters', data=None))";
    expect(gist(python(refusal))).toMatchObject(doubt('precedes the handshake'));
    const thrown = "httpx.HTTPStatusError: Client error '400 Bad Request' for url 'https://shop.example/mcp'";
    expect(gist(python(thrown))).toMatchObject(doubt('usual causes of a 400'));
  });

  test("Node's are read, and what it left out is not held against the server", () => {
    expect(gist(HEALTHY.map((one) => `[gateway] Response: ${inspect(one)}`).join('\n'))).toMatchObject(CLEAN);
  });

  test('any message that Node prints in full comes back the same', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab \'"`\\\n{}[]():,+é\x01'), maxLength: 120 });
    const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text, { maxLength: 3 }));
    await fc.assert(
      fc.property(fc.dictionary(text, value, { noNullPrototype: true }), (result) => {
        const message = rpc({ id: 1, result });
        expect(JSON.parse(withPrintedAsJson(inspect(message, { depth: null })))).toEqual(message);
      }),
      { seed: 1 },
    );
  });
});

describe("Claude Desktop's log", () => {
  const log = (lines, name = 'shop') =>
    lines
      .map((line) => {
        const side = line.method ? 'client' : 'server';
        const words = typeof line === 'string' ? line : `[info] Message from ${side}: ${JSON.stringify(line)}`;
        return `2027-01-04T10:00:00.000Z [${name}] ${words} { metadata: undefined }\n`;
      })
      .join('');
  const [CLIENT_LEFT, SERVER_LEFT] = ['[info] Client transport closed', '[info] Server transport closed'];
  const UNEXPECTED = `${SERVER_LEFT} unexpectedly, perhaps because the process ended`;

  test('tells a crash from a shutdown, and whose it is', () => {
    const crash = [SERVER_LEFT, CLIENT_LEFT, UNEXPECTED];
    expect(gist(log([...HEALTHY, CLIENT_LEFT, SERVER_LEFT, UNEXPECTED]))).toMatchObject(CLEAN);
    expect(gist(log([...HEALTHY, ...crash]))).toMatchObject(doubt('exited'));
    expect(gist(log(HEALTHY, 'sentry') + log(HEALTHY, 'server-files') + log(crash, 'sentry')).kinds).toEqual([
      'could-not-tell',
      'agreed',
    ]);
  });

  test('of a client that hangs up at a counter-offer is no pass', () => {
    const text = log([OPEN, opened(OLD), CLIENT_LEFT, SERVER_LEFT, UNEXPECTED]);
    expect(gist(text)).toMatchObject(doubt(`probably does not support ${OLD}`));
    expect(gist(text, { clientVersions: [NEW] }).kinds).toEqual(['no-shared-version']);
  });

  test('shows noise on standard output, and cannot show its absence', () => {
    const noise = `[error] Unexpected token 'L', "Listening "... is not valid JSON`;
    expect(gist(log([OPEN, noise, ...HEALTHY.slice(1)])).faults).toEqual(['stdio/stdout-noise']);
    expect(explainText(log(HEALTHY), {}).explanation.passed).not.toContain('stdio/stdout-noise');
  });

  test('of a tool list that never came is no pass', () => {
    const cancel = rpc({ method: 'notifications/cancelled', params: { requestId: 1, reason: 'Request timed out' } });
    expect(gist(log([OPEN, opened(), READY, LIST, cancel]))).toMatchObject(doubt('gave up waiting'));
  });

  const PROMPTS = rpc({ id: 2, method: 'prompts/list' });
  const NO_PROMPTS = rpc({ id: 2, error: { code: -32601, message: 'Method not found' } });
  test.each([
    ['side by side', [OPEN, OPEN, opened(OLD), opened(OLD), READY, PROMPTS, PROMPTS, LIST, NO_PROMPTS, NO_PROMPTS]],
    ['one a step behind', [OPEN, opened(OLD), OPEN, READY, opened(OLD), READY]],
    ['one two steps behind', [OPEN, opened(OLD), READY, OPEN, opened(OLD), LIST, READY, LISTED]],
  ])('of two copies of a server, %s, blames nobody', (_, lines) => {
    const { faults, kinds } = gist(log(lines), { clientVersions: [OLD, NEW] });
    expect([faults, [...new Set(kinds)]]).toEqual([[], ['counter-offer']]);
  });

  test('keeps a repeated initialize whose answer differs', () => {
    const refusal = rpc({ id: 0, error: { code: -32603, message: 'Starting' } });
    expect(gist(log([OPEN, refusal, ...HEALTHY]))).toMatchObject(CLEAN);
    expect(gist(log([OPEN, opened(), OPEN, opened(OLD)])).kinds).toHaveLength(2);
  });

  test('still shows a fault of order after a restart', () => {
    expect(gist(log([...HEALTHY, CLIENT_LEFT, OPEN, opened(), LIST, READY])).faults).toEqual([
      'client/lifecycle-order',
    ]);
  });

  test('that only names its messages is refused with the way forward', () => {
    const lines = ['client: method="prompts/list" id=2 params', 'server: id=2 error(code=-32601)'];
    expect(() => gist(log(lines.map((line) => `[info] Message from ${line}`)))).toThrow('only the names');
  });
});

describe("VS Code's log", () => {
  const debug = (one) => `[debug] [${one.method ? 'editor -> server' : 'server -> editor'}] ${JSON.stringify(one)}`;
  const log = (...lines) =>
    lines.map((line) => `2027-01-04 10:00:00.000 ${line.jsonrpc ? debug(line) : line}`).join('\n');

  test('tells a crash from a stop', () => {
    expect(gist(log(...HEALTHY, '[info] Connection state: Stopped'))).toMatchObject(CLEAN);
    expect(gist(log(...HEALTHY, '[info] Connection state: Error Process exited with code 1'))).toMatchObject(
      doubt('exited'),
    );
  });

  test('blames unparsed text on standard output only where there is one', () => {
    const lines = [...HEALTHY, '[warning] Failed to parse message: "Ready\\n"'];
    expect(gist(log('[debug] Server command line: node shop.js', ...lines)).faults).toEqual(['stdio/stdout-noise']);
    expect(gist(log(...lines)).faults).toEqual([]);
  });

  test("gives the first refusal, and not the fallback's", () => {
    const second = JSON.stringify(rpc({ id: null, error: { code: -32000, message: 'No session' } }));
    const text = log(
      '[info] 404 status sending message to https://shop.example/, will try legacy SSE',
      `[info] Connection state: Error 400 status connecting to https://shop.example/ as SSE: ${second}`,
    );
    expect(gist(text)).toMatchObject(doubt('may not be the MCP endpoint'));
  });
});

test.each([
  ['[error] Client error for command fetch failed', 'got no reply'],
  ['[error] Client error for command Streamable HTTP error: Failed to open SSE stream: Not Found', 'has to answer 405'],
  [`[error] Client error for command Unexpected token 'L', "Listening "... is not valid JSON`, 'standard output'],
  ['WARNING:root:Failed to validate request: Received request before initialization was complete', 'before initialize'],
])('the line %j gets its meaning', (line, meaning) => {
  expect(gist(line)).toMatchObject(doubt(meaning));
});

test('a healthy log that only names a version and a session is not a failure', () => {
  expect(() => gist(`INFO Received session ID: 7c4e\nINFO Negotiated protocol version: ${NEW}`)).toThrow(
    'no MCP traffic',
  );
});

test.each([
  { message: 'Unsupported protocolVersion', data: { supportedVersions: [OLD] } },
  { message: `Unsupported protocol version: ${NEW}. Supported: ${OLD}` },
])('the versions in the refusal %j are read', (error) => {
  const text = [OPEN, rpc({ id: 0, error: { code: -32602, ...error } })].map((one) => JSON.stringify(one)).join('\n');
  expect(gist(text).summary).toContain(`It supports ${OLD}.`);
});
