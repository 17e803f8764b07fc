import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startServer } from '../support/servers.ts';
import { lacks } from '../support/tools.ts';
import { asCommand, cellOf, everyFile, runMatrix } from './support.ts';

const FLEET = `
servers:
  old: { command: ${asCommand('legacy-2025-11-25')}, replicas: 2 }
  new: { command: ${asCommand('dual')} }
builtinClients: [sdk2-default, sdk2-pinned]
deployments:
  one-pool: { servers: [old, new] }
  split:
    pools: { modern: { servers: [new] }, legacy: { servers: [old], policy: sticky } }
    routes: [{ era: modern, pool: modern }, { pool: legacy }]
`;

test('a fleet that loses calls fails the run, although that was predictable', async () => {
  const { code, json, out } = await runMatrix(FLEET);
  const run = json();
  expect(run.servers.map(({ era }) => era)).toEqual(['legacy', 'dual']);
  expect(run.cells.filter(({ fails }) => fails)).toMatchObject([
    { deployment: 'one-pool', asExpected: true },
    { deployment: 'one-pool', asExpected: true },
  ]);
  expect(cellOf(run, 'sdk2-pinned/old')).toMatchObject({ outcome: 'refused', fails: false });
  expect(run.findings).toContainEqual(expect.objectContaining({ blame: 'fleet', where: 'one-pool' }));
  expect(code).toBe(1);
  expect(everyFile(join(out, 'traces/cells'))).not.toContain('tools/call');
});

describe.each(['embedded', 'haproxy', 'nginx'] as const)('behind %s', (balancer) => {
  test.skipIf(balancer !== 'embedded' && lacks(balancer))('a safe fleet passes', async () => {
    const { code, json } = await runMatrix(FLEET, { args: ['--only', 'split', '--balancer', balancer] });
    expect(json().cells.map(({ outcome, instances }) => [outcome, Object.keys(instances)])).toEqual([
      ['works', ['old-1', 'old-2']],
      ['works', ['new-1']],
    ]);
    expect(code).toBe(0);
  });
});

test('a server that breaks the spec fails the run', async () => {
  const { code, json } = await runMatrix(`servers: { half: { command: ${asCommand('half-migrated')} } }
builtinClients: [sdk2-default]`);
  expect(json().cells).toMatchObject([{ outcome: 'works' }]);
  expect(json().findings).toContainEqual(
    expect.objectContaining({ level: 'violation', blame: 'server', where: 'half' }),
  );
  expect(code).toBe(1);
});

test('a specimen that does not fail as predicted fails the run', async () => {
  const { code, json } = await runMatrix(
    `servers: { pair: { builtin: dual, replicas: 2, sessions: true } }
deployments: { unsafe: { servers: [pair], specimen: true } }`,
    { args: ['--only', 'sdk2-default/unsafe'] },
  );
  expect(json().cells).toMatchObject([{ outcome: 'works', asExpected: false, journeys: 100 }]);
  expect(code).toBe(1);
});

const AGENT = `
const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'agent', version: '1' } } });
const headers = { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };
const reply = await fetch(process.env.MCP_URL, { method: 'POST', headers, body });
await reply.text();
process.exit(reply.ok ? 0 : 1);`;

test("command clients run in the lab file's folder, after its setup, which runs once", async () => {
  const setup = 'setup: cp agent.txt agent.mjs && echo ran >> setups';
  const { json, folder } = await runMatrix(
    `servers: { new: { builtin: dual, ${setup} }, newest: { builtin: modern } }
builtinClients: []
clients:
  agent: { command: node agent.mjs, era: legacy, ${setup} }
  absent: { command: cobol agent, era: legacy, requires: [no-such-cobol], setup: exit 1 }`,
    { files: { 'agent.txt': AGENT } },
  );
  expect(cellOf(json(), 'agent/new')).toMatchObject({ outcome: 'works', version: '2025-11-25' });
  expect(cellOf(json(), 'agent/newest')).toMatchObject({ outcome: 'refused', asExpected: true });
  expect(cellOf(json(), 'absent/new')).toMatchObject({ outcome: 'not-run', reason: expect.stringContaining('cobol') });
  expect(readFileSync(join(folder, 'setups'), 'utf8')).toBe('ran\n');
});

test.each([
  [
    'a client that sends nothing',
    'servers: { a: { builtin: dual } }\nbuiltinClients: []\nclients: { idle: { command: "true", era: dual } }',
  ],
  [
    'a client that crashes before it sends anything',
    'servers: { a: { builtin: dual } }\nbuiltinClients: []\nclients: { typo: { command: node absent.js, era: dual } }',
  ],
  ['a lab with no toolchain', 'servers: { a: { command: serve, requires: [no-such-cobol] } }'],
])('%s is neither a pass nor a fault', async (_, lab) => {
  const { code, json } = await runMatrix(lab);
  expect(new Set(json().cells.map(({ outcome }) => outcome))).toEqual(new Set(['not-run']));
  expect(code).toBe(3);
});

const SWALLOWS = `${AGENT.replace(/process.exit.*/, '')}
await fetch(process.env.MCP_URL, { method: 'POST', headers, body: '{"jsonrpc":"2.0","id":2,"method":"tools/list"}' });`;

test.each([
  ['was refused', 'modern', 'node agent.mjs | cat', { outcome: 'refused', asExpected: true }],
  ['lost its session', 'legacy-2025-11-25', 'node swallows.mjs', { outcome: 'broken', fails: true }],
  [
    'asked at another path',
    'legacy-2025-11-25',
    'MCP_URL=$MCP_URL/mcp node agent.mjs || true',
    { outcome: 'not-run', reason: expect.stringMatching(/\/mcp\/mcp.*whole/) },
  ],
])('a client that exits with 0 has not worked if it %s', async (_, build, command, cell) => {
  const { json } = await runMatrix(
    `servers: { a: { builtin: ${build} } }\nbuiltinClients: []\nclients: { c: { command: ${command}, era: legacy } }`,
    { files: { 'agent.mjs': AGENT, 'swallows.mjs': SWALLOWS } },
  );
  expect(json().cells).toMatchObject([{ ...cell, succeeded: 0 }]);
});

/** A build behind a front that may answer in its place. */
const front = (answer) => ({
  'front.cjs': `const http = require('http');
let requests = 0;
http.createServer((asked, reply) => {
  const [status, text] = (${answer})(asked, ++requests, process.env) || [];
  if (status) return reply.writeHead(status).end(text);
  const { method, headers } = asked;
  asked.pipe(http.request(process.env.BEHIND, { method, headers }, (got) => got.pipe(reply.writeHead(got.statusCode, got.headers))));
}).listen(process.env.PORT, '127.0.0.1');`,
});

async function runBehind(answer, keys = '') {
  const { url, stop } = await startServer('legacy-stateless');
  onTestFinished(stop);
  const lab = `servers: { a: { command: node front.cjs, replicas: 2, ${keys} } }\nbuiltinClients: [sdk-2025-03-26]`;
  return runMatrix(lab, { files: front(answer), env: { BEHIND: url } });
}

test('a server that listens before it is ready is waited for', async () => {
  const { json } = await runBehind((_, requests) => requests < 15 && [503, 'starting']);
  expect(json().cells).toMatchObject([{ outcome: 'works' }]);
});

test.each([
  ['serves another path', ({ url }) => url !== '/api' && [404], '', 'servers.a.path'],
  ['serves the usual path, and not the given one', ({ url }) => url !== '/mcp' && [404], 'path: /', 'servers.a.path'],
  [
    "refuses the balancer's Host",
    ({ headers }, _, { PORT }) => !headers.host.endsWith(PORT) && [403, 'Invalid Host header'],
    '',
    'any port',
  ],
])('a server that %s gets the fix, and no verdict on its cells', async (_, answer, keys, fix) => {
  const { json } = await runBehind(answer, keys);
  expect(json().cells).toMatchObject([{ outcome: 'not-run', reason: expect.stringContaining(fix) }]);
});

test("a variable's value reaches the server and appears in no output", async () => {
  const secret = 'open-sesame-please';
  const { code, stdout, stderr, out, json } = await runMatrix(
    `servers: { a: { command: ${asCommand('dual')}, headers: { X-Tenant: "\${SECRET}" } } }
builtinClients: [sdk2-auto]
call: { tool: echo, arguments: { text: "\${SECRET}" } }`,
    { env: { SECRET: secret } },
  );
  expect({ code, cells: json().cells }).toMatchObject({ code: 0, cells: [{ outcome: 'works' }] });
  expect(everyFile(out)).toContain('tools/call');
  expect(stdout + stderr + everyFile(out)).not.toContain(secret);
});

test('a known deviation that no longer shows fails the run', async () => {
  const deviations = `deviations:
  - { id: long-mended, sdk: x, subjects: [dual], outcome: broken, seenIn: "*/a", reason: x, exchange: x, spec: "https://example.com" }`;
  const { code, json } = await runMatrix('servers: { a: { builtin: dual } }\ndeviations: known.yaml', {
    args: ['--only', 'sdk2-auto'],
    files: { 'known.yaml': deviations },
  });
  expect(json().verdict.summary).toContain('long-mended');
  expect(code).toBe(1);
});

test('a lab file accepts its own known findings', async () => {
  const lab = `servers: { a: { command: ${asCommand('half-migrated')} } }
builtinClients: [sdk2-default]
accept: [{ rule: modern/result-type, reason: Being mended. }]`;
  const rules = ({ findings }) => findings.map(({ rule }) => rule);
  const faulty = (await runMatrix(lab)).json();
  expect(faulty.accepted).toMatchObject([{ status: 'matched' }]);
  expect(rules(faulty)).not.toContain('modern/result-type');
});

test('an exit-code client that hangs is given up on early', async () => {
  const lab = `servers: { a: { builtin: legacy-stateless, replicas: 2 } }
builtinClients: []
clients: { stuck: { command: sleep 100, era: dual } }`;
  const { code, json } = await runMatrix(lab, { args: ['--timeout', '2'] });
  expect(json().cells[0].journeys).toBeLessThan(20);
  expect(code).toBe(3);
});
