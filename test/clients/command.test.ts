import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commandWalker } from '../../clients/command.ts';
import { CouldNotTell } from '../../core/errors.ts';
import { packagePath } from '../../system/paths.ts';
import { scratchFolder } from '../support/cli.ts';
import { startServer } from '../support/servers.ts';

const URL = 'http://127.0.0.1:1/mcp';
const USER = { kind: 'user' };

function walker(command, more = {}) {
  const made = commandWalker({ command, ...more });
  onTestFinished(made.close);
  return made;
}

describe('a client that only sets its exit code', () => {
  test('gets the URL, and succeeds with 0', async () => {
    const journey = await walker(`test "$MCP_URL $MODE" = "${URL} a"`, { env: { MODE: 'a' } }).walk(URL, USER);
    expect(journey).toEqual({ succeeded: true, steps: {}, features: {} });
  });

  test('is told to reach the tap without a proxy', async () => {
    const client = walker('test "$NO_PROXY" = corp,127.0.0.1', { env: { no_proxy: 'corp' } });
    expect((await client.walk(URL, USER)).succeeded).toBe(true);
  });

  test('fails with its last line', async () => {
    const journey = await walker('echo Traceback >&2; echo "no route" >&2; exit 3').walk(URL, USER);
    expect(journey).toMatchObject({ succeeded: false, error: 'The client exited with code 3: no route' });
  });

  test('fails with its exception, and not with what the runtime writes after it', async () => {
    const journey = await walker(`"${process.execPath}" -e 'throw new TypeError("no key")'`).walk(URL, USER);
    expect(journey.error).toBe('The client exited with code 1: TypeError: no key');
  });

  test('is ended when it hangs', async () => {
    const journey = await walker('sleep 600').walk(URL, USER, { timeoutMs: 100 });
    expect(journey.error).toBe('The client did not exit within 0.1 s.');
  });

  test('is not blamed on the server when it cannot be run', async () => {
    await expect(walker('no-such-program').walk(URL, USER)).rejects.toThrow(CouldNotTell);
  });
});

describe('a lines client', () => {
  function scripted(source) {
    const file = join(scratchFolder(), 'client.mjs');
    writeFileSync(file, source);
    return walker(`"${process.execPath}" "${file}"`, { protocol: 'lines' });
  }

  const answering = (answer) =>
    scripted(`import { createInterface } from 'node:readline';
      console.log('starting\\n{"level":"info","id":1}\\n\\uFEFF{"ready":true}\\r');
      for await (const line of createInterface({ input: process.stdin })) {
        const request = JSON.parse(line);
        console.log(JSON.stringify({ id: request.id, ...(${answer})(request) }));
      }`);

  test('may log between its replies, and lists tools if it has seen no capabilities', async () => {
    const client = answering(({ op }) => (op === 'list' ? { error: 'gone' } : { result: { version: '2026-07-28' } }));
    expect(await client.walk(URL, USER)).toMatchObject({ succeeded: false, error: 'gone', version: '2026-07-28' });
  });

  test('may write null for the one of result and error that it lacks, or neither', async () => {
    const client = answering(({ op }) => (op === 'close' ? {} : { result: { version: 'v', names: [] }, error: null }));
    expect((await client.walk(URL, USER)).steps).toEqual({
      connect: { ok: true },
      list: { ok: true },
      close: { ok: true },
    });
  });

  test('may log anything, even JSON that resembles a reply', async () => {
    const value = fc.jsonValue({ maxDepth: 1 });
    const nearMiss = fc.record({ id: fc.nat(5), level: value, result: value }, { requiredKeys: ['id', 'level'] });
    const line = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      nearMiss.map((logged) => JSON.stringify(logged)),
    );
    const noise = JSON.stringify((await fc.sample(line, { seed: 1, numRuns: 300 })).join('\n'));
    const client = answering(`() => (console.log(${noise}), { result: { version: 'v', names: [] } })`);
    expect(await client.walk(URL, USER)).toMatchObject({ succeeded: true, version: 'v' });
  });

  test('that breaks the contract, or dies, says nothing about the server', async () => {
    await expect(answering(() => ({ result: {} })).walk(URL, USER)).rejects.toThrow(/"connect".*cannot read/);
    await expect(answering(() => process.exit(4)).walk(URL, USER)).rejects.toThrow('exited with code 4');
    await expect(scripted('throw new Error("no module")').walk(URL, USER)).rejects.toThrow('no module');
  });

  test('as the docs write one walks many journeys at once', async () => {
    const [, source] = /```js\n(.*?)```/s.exec(readFileSync(packagePath('docs/command-clients.md'), 'utf8'));
    const client = scripted(
      source.replace(/'(@modelcontextprotocol\/client)'/, `'${packagePath('node_modules')}/$1/dist/index.mjs'`),
    );
    const servers = await Promise.all([
      startServer('modern'),
      startServer('legacy-2025-03-26'),
      startServer('http-sse'),
    ]);
    onTestFinished(() => Promise.all(servers.map(({ stop }) => stop())));
    const plan = { kind: 'catalogue', token: 't', features: [] };
    const journeys = await Promise.all(servers.map(({ url }) => client.walk(url, plan)));
    expect(journeys.map(({ succeeded, version }) => [succeeded, version])).toEqual([
      [true, '2026-07-28'],
      [true, '2025-03-26'],
      [false, undefined],
    ]);
  });
});
