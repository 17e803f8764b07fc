import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { serverCommand } from '../support/servers.ts';
import { isAlive, labFile, runMatrix } from './support.ts';

/** A run that has earlier results beside it, and is held in the matrix by a client that waits. */
async function heldRun() {
  const { folder } = labFile(`servers:
  a: { command: "echo $$ > server.pid; exec ${serverCommand('dual').join(' ')}" }
builtinClients: []
clients:
  waits: { command: "echo $$ > client.pid; exec sleep 50", era: dual }`);
  const out = join(folder, 'results/latest');
  const cli = startCli(['run', '--lab', 'lab.yaml', '--stages', 'matrix'], { cwd: folder });
  const pidOf = (name) => Number(/\d+/.exec(readFileSync(join(folder, `${name}.pid`), 'utf8'))[0]);
  const client = await vi.waitFor(() => pidOf('client'), { timeout: 100_000 });
  writeFileSync(join(out, 'results.json'), 'earlier');
  const left = () => readdirSync(out).map((name) => [name, readFileSync(join(out, name), 'utf8')]);
  return { ...cli, server: pidOf('server'), client, left };
}

test.each(['SIGINT', 'SIGTERM'] as const)('%s leaves no process, and the earlier results', async (signal) => {
  const { child, done, server, client, left } = await heldRun();
  child.kill(signal);
  expect(await done).toMatchObject({ code: 3, stderr: expect.stringContaining('Interrupted') });
  expect([server, client].filter(isAlive)).toEqual([]);
  expect(left()).toEqual([['results.json', 'earlier']]);
});

test('a server that dies is named, and nothing is held against it', async () => {
  const { done, server, client, left } = await heldRun();
  process.kill(server, 'SIGKILL');
  const stderr = expect.stringContaining('Server a-1 died during the run: it was ended by SIGKILL');
  expect(await done).toMatchObject({ code: 3, stdout: '', stderr });
  expect(isAlive(client)).toBe(false);
  expect(left()).toEqual([['results.json', 'earlier']]);
});

test.each([
  [`command: "echo no database at \${DSN} >&2; exit 7"`, /Server a-1 exited with code 7.*no database at \[redacted\]/s],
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
