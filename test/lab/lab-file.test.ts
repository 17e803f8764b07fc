import { writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { UsageError } from '../../core/errors.ts';
import { loadLab } from '../../lab/file/load.ts';
import { labFile } from './support.ts';

const EXAMPLE = `servers:
  current: { command: node old/server.js, replicas: 2 }     # listens on $PORT; path defaults to /mcp
  next:    { image: shop/mcp:2.0, port: 3000, replicas: 2 }
  staging: { url: "https://staging.example.com/mcp", headers: { Authorization: "Bearer \${TOKEN}" } }
clients:
  agent:   { command: python agent.py, era: dual }
call: { tool: search, arguments: { query: test } }
`;

const load = (text) => ({ ...loadLab(labFile(text).file), folder: '' });
afterEach(() => vi.unstubAllEnvs());

test('servers are commands, images or URLs, and each stands alone by default', () => {
  vi.stubEnv('TOKEN', 'sesame');
  const lab = load(EXAMPLE);
  expect(lab.deployments.map(({ name, replicas }) => [name, replicas.length])).toEqual([
    ['current', 2],
    ['next', 2],
    ['staging', 1],
  ]);
  expect(lab.servers.get('staging').headers).toEqual([['Authorization', 'Bearer sesame']]);
  expect(lab.secrets).toContain('sesame');
  expect(lab.call).toEqual({ tool: 'search', arguments: { query: 'test' } });
});

test('line ends, a byte order mark, blank lines and quoted numbers change nothing', () => {
  vi.stubEnv('TOKEN', 'sesame');
  expect(load(`\uFEFF\r\n${EXAMPLE.replaceAll('\n', '\r\n\r\n')}`)).toEqual(load(EXAMPLE));
  expect(load(EXAMPLE.replaceAll('\n', '\r').replace('3000', '"3000"'))).toEqual(load(EXAMPLE));
});

test("a command's variables are checked, and left to the shell", () => {
  vi.stubEnv('KEY', 'a; b');
  const lab = load(`servers:\n  a:\n    command: serve \${PORT} "\${KEY}" \${OWN} $\${TEXT}\n    env: { OWN: 1 }`);
  expect(lab.servers.get('a').command).toBe(`serve \${PORT} "\${KEY}" \${OWN} \${TEXT}`);
  expect(lab.secrets).toContain('a; b');
});

test('a command may name what the lab gives it', () => {
  const lab = load(`servers: { a: { command: 'serve \${HOST} \${INSTANCE}' } }
clients: { c: { command: 'ask \${MCP_URL}', era: dual } }`);
  expect(lab.variables).toEqual([]);
});

test('variables and headers keep the digits and letters that were typed', () => {
  const lab = load(`servers:
  a: { command: x, env: { A: 1.10, B: 007, C: True }, headers: { Tenant: 12345678901234567890 } }
call: { tool: t, arguments: { env: { a: 1.0 }, headers: { b: true } } }`);
  expect(lab.servers.get('a')).toMatchObject({
    env: { A: '1.10', B: '007', C: 'True' },
    headers: [['Tenant', '12345678901234567890']],
  });
  expect(lab.call.arguments).toEqual({ env: { a: 1 }, headers: { b: true } });
});

const ONE = 'servers:\n  old: { command: x }\n';
test.each([
  ['servers:\n  a:\n    command: x\n    replica: 2', ':4: servers.a.replica: Unknown key. Did you mean "replicas"?'],
  ['services:\n  a: { command: x }', ':1: services: Unknown key. Did you mean "servers"?'],
  ['servers:\n  a: { command: x, era: Dual }', ':2: servers.a.era: Unknown value. Did you mean "dual"?'],
  ['servers:\n  a: { builtin: duel }', ':2: servers.a.builtin: Unknown value. Did you mean "dual"?'],
  ['servers:\n  a: { replicas: 2 }', ':2: servers.a: Say what to run'],
  ['servers:\n  a:\n    command: x\n    url: y', ':4: servers.a.url: A server has "command" or "url", not both.'],
  ['servers:\n  a: { command: x, port: 80 }', 'A command must listen on $PORT.'],
  ['servers:\n  a: { command: x, replicas: 5000 }', ':2: servers.a.replicas: Too big'],
  ['servers:\n  a: { url: localhost:3000 }', ':2: servers.a.url: Give a whole URL'],
  ['servers:\n  a b: { command: x }', ':2: servers.a b: A name has letters'],
  [`servers:\n  a:\n    url: http://h/\${NO_SUCH}`, ':3: servers.a.url: The variable NO_SUCH is not set.'],
  [`servers:\n  a: { url: http://h/\${X} }`, 'put quotes around a value with a variable'],
  [`${ONE}  old: { command: y }`, ':3: This is not valid YAML: Map keys must be unique'],
  [`${ONE}  old-1: { command: y }`, `:3: servers.old-1: The name "old-1" is already that of another server's replica`],
  [`${ONE}clients:\n  a: { command: x }`, ':4: clients.a.era: This key is required.'],
  [`${ONE}clients:\n  sdk2-auto: { command: x, era: dual }`, 'already that of a built-in client'],
  [`${ONE}builtinClients: [sdk2-aut]`, ':3: builtinClients.0: There is no built-in client "sdk2-aut". Did you mean'],
  [`${ONE}deployments:\n  d:\n    servers:\n      - olt`, ':6: deployments.d.servers.0: There is no server "olt". Did'],
  [`${ONE}deployments:\n  d: { servers: [old], policy: roundrobin }`, 'Did you mean "round-robin"?'],
  [`${ONE}deployments:\n  d: { servers: [old], faults: [{ fault: dorp }] }`, 'Did you mean "drop"?'],
  [`${ONE}deployments:\n  old: { servers: [old] }`, ':4: deployments.old: The name "old" is already that of a server'],
  [`\`\`\`yaml\n${ONE}\`\`\``, 'Remove the Markdown fence'],
  [`${ONE}  new:\n    image:\u00a0x\n    port: 1`, 'no-break space'],
  [
    'servers:\n  a: { command: x, headers: { A: Bearer $TOKEN } }',
    `:2: servers.a.headers.A: Write a variable as \${NAME}`,
  ],
  [`servers:\n  a: { command: x, env: { A: "\${B:-c}" } }`, `:2: servers.a.env.A: Write a variable as \${NAME}`],
  ['servers:\n  a: { command: node, args: [a.js] }', 'servers.a.args: Unknown key. Put the arguments in "command".'],
  ['servers:\n  a: { command: x, cwd: old }', 'Start the command with `cd FOLDER &&`.'],
  ['servers:\n  a: { command: [node, a.js] }', 'servers.a.command: Give text, not a list.'],
  ['servers:\n  a: node a.js', 'servers.a: Give keys with values, not text.'],
  [`${ONE}call:`, ':3: call: This is empty. Give it keys with values, or remove it.'],
  [`${ONE}call: { name: search }`, 'call.name: Unknown key. Did you mean "tool"?'],
  ['', ':1: servers: This key is required.'],
])('a mistake names its line, key and likely intent: %j', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

test('a mistake never quotes a value that a variable supplied', () => {
  vi.stubEnv('TOKEN', 'ses\name');
  expect(() => load(EXAMPLE)).toThrow(/^.+lab.yaml:4: servers.staging.headers.Authorization: The value holds a line/);
});

test('any file either loads or is refused as bad input', async () => {
  const { file } = labFile('');
  const key = fc.constantFrom('command', 'url', 'env', 'headers', 'replicas', 'era', 'servers', 'pools', '__proto__');
  const entries = fc.dictionary(fc.constantFrom('a', 'constructor'), fc.dictionary(key, fc.jsonValue({ maxDepth: 1 })));
  const shaped = fc.record({ servers: entries, deployments: entries }).map((value) => stringify(value));
  const cut = fc.tuple(fc.nat(EXAMPLE.length), fc.string()).map(([at, text]) => EXAMPLE.slice(0, at) + text);
  const property = fc.property(fc.oneof(shaped, cut), (text) => {
    writeFileSync(file, text);
    try {
      loadLab(file);
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
