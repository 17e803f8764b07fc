import { expect, test } from 'vitest';
import { runCli, scratchFolder } from '../support/cli.ts';
import { labFile, runMatrix } from './support.ts';

test.each([
  [`command: "echo no database at \${DSN} >&2; exit 7"`, /Server a-1 exited with code 7.*no database at \[redacted\]/s],
  ['command: "sleep 100 &"', /exited with code 0.*stay in the foreground/s],
  ['command: "echo listen EADDRINUSE :::3000; exit 1"', /EADDRINUSE.*port in \$PORT/s],
  ['command: x, setup: "echo no compiler; exit 4"', /The setup of a exited with code 4.*no compiler/s],
])('a server that cannot start shows its last output: %s', async (server, message) => {
  const ran = await runMatrix(`servers: { a: { ${server} }, b: { builtin: dual } }`, { env: { DSN: 'db-password' } });
  expect(ran).toMatchObject({ code: 3, stderr: expect.stringMatching(message) });
});

test.each([
  [['--only', 'sdk2-auto/duel'], 'Did you mean "sdk2-auto/dual"?'],
  [['--skip', 'matrx'], 'Did you mean "matrix"?'],
  [['--lab', 'absent.yaml'], 'Cannot read absent.yaml'],
  [['--lab', 'a.yaml', '--url', 'localhost:1'], 'cannot be used with'],
  [['--call', 'echo'], 'are for your own servers'],
])('%j is bad usage', async (args, message) => {
  const ran = await runCli(['run', ...args], { cwd: scratchFolder() });
  expect(ran).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

const SECRET = 'head4f9a-middle-tail7c2e';
test.each([
  ['written in its env', `command: 'echo "$API_KEY"; exit 1', env: { API_KEY: ${SECRET} }`, {}],
  ['written in its command', `command: 'echo --token ${SECRET}; exit 1'`, {}],
  ['inherited', `command: 'echo "$SHOP_TOKEN"; exit 1'`, { SHOP_TOKEN: SECRET }],
  ['cut where the kept output starts', `command: 'echo "\${DSN}"; printf %3990s last; exit 1'`, { DSN: SECRET }],
])("a server's last output does not show a secret that is %s", async (_, server, env) => {
  const { stderr } = await runMatrix(`servers: { a: { ${server} } }`, { env });
  expect(stderr).toContain('Its last output');
  expect(stderr).not.toContain('tail7c2e');
});

test('the built-in lab says so when it runs beside a lab file', async () => {
  const { stderr } = await runCli(['run', '--only', 'sdk-2025-03-26/legacy-stateless'], { cwd: labFile('').folder });
  expect(stderr).toContain('That was the built-in lab');
});

test.each([
  ['is not MCP', 'command: node page.cjs', /^new: .*not an MCP endpoint/],
  ['none of the clients can use', 'builtin: http-sse', /^No client can use new/],
])('a server that %s costs its rehearsal, and not the results', async (_, server, reason) => {
  const page = "require('http').createServer((_, reply) => reply.end('hello')).listen(process.env.PORT, '127.0.0.1');";
  const lab = `servers: { old: { builtin: legacy-stateless }, new: { ${server} } }
builtinClients: [sdk-2025-03-26]
rehearsals: [{ old: old, new: new }]`;
  const { code, read } = await runMatrix(lab, { args: ['--stages', 'matrix,rehearsals'], files: { 'page.cjs': page } });
  const { cells, rehearsals } = JSON.parse(read('results.json'));
  expect(cells[0]).toMatchObject({ deployment: 'old', outcome: 'works' });
  expect(rehearsals).toEqual({ status: 'not-run', reason: expect.stringMatching(reason) });
  expect(code).toBe(3);
});
