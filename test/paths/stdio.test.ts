import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probeStdio } from '../../clients/probe/stdio.ts';
import { packagePath } from '../../system/paths.ts';
import { scratchFolder } from '../support/cli.ts';
import { serverCommand } from '../support/servers.ts';

const LEGACY = 'legacy-2025-11-25';
const node = (...args: string[]) => ({ command: process.execPath, args });
const stock = (build) => node(...serverCommand(build).slice(1), '--stdio');
const faulty = (fault, build, env = {}) => ({
  ...node(packagePath('test/support/stdio-mutant.mjs'), fault, ...serverCommand(build), '--stdio'),
  env,
});

async function probed(command, options = {}) {
  const { result, trace } = await probeStdio(command, options);
  return { ...result, trace, faults: result.findings.filter(({ level }) => level !== 'advice') };
}

test.each([
  ['legacy-2024-11-05', 'legacy', 1],
  ['dual', 'dual', 5],
  ['modern', 'modern', 1],
])('the stock %s server is %s and clean, and no tool is called', async (build, era, versions) => {
  const result = await probed(stock(build));
  expect(result).toMatchObject({ era, transport: 'stdio', faults: [], couldNotTell: undefined });
  expect(result.versions).toHaveLength(versions);
  expect(result.passed).toEqual(expect.arrayContaining(['stdio/stdout-noise', 'stdio/exit-on-discover']));
  expect(result.trace.filter(({ request }) => request.body.includes('tools/call'))).toEqual([]);
});

test.concurrent.each([
  ['exits', 'stdio/exit-on-discover', /code 7.*expected an initialize request/, 'broken'],
  ['ignores', 'stdio/silent-on-discover', /does answer initialize/, 'works'],
  ['wedges', 'stdio/silent-on-discover', /ignored initialize too/, 'broken'],
])(
  'a legacy server that %s on discovery is one hazard',
  async (fault, rule, actual, dual) => {
    expect(await probed(faulty(fault, 'legacy-2024-11-05'))).toMatchObject({
      era: 'legacy',
      couldNotTell: undefined,
      clients: ['works', 'works', 'works', 'works', dual, 'refused'].map((outcome) => ({ outcome })),
      faults: [{ rule, level: 'hazard', actual: expect.stringMatching(actual) }],
    });
  },
  180_000,
);

test.concurrent('a slow start is no finding', async () => {
  expect(await probed(faulty('none', 'dual', { START_MS: '1600' }))).toMatchObject({ era: 'dual', faults: [] });
}, 180_000);

test.concurrent.skipIf(!existsSync('/proc/self/schedstat'))(
  'a slow start that refuses the fallback is a hazard, however busy the machine',
  async () => {
    const { faults } = await probed(faulty('locks', 'dual', { START_MS: '2500' }));
    expect(faults).toMatchObject([{ rule: 'stdio/late-discover', level: 'hazard' }]);
  },
  180_000,
);

// Its level depends on how busy the machine is, so the rule's own example pins that down.
test('a dual-era server that refuses initialize after discovery is one finding', async () => {
  expect((await probed(faulty('locks', 'dual'))).findings).toMatchObject([{ rule: 'stdio/late-discover' }]);
});

test('a log line on standard output is a violation, and a secret in it is not shown', async () => {
  const result = await probed(faulty('logs', LEGACY, { API_TOKEN: 'correct-horse' }));
  expect(result.faults).toMatchObject([
    { rule: 'stdio/stdout-noise', actual: expect.stringContaining('Server started') },
  ]);
  expect(JSON.stringify(result)).not.toContain('correct-horse');
});

test.each([
  ['cannot be started', { command: 'mcp-lab-no-such-program' }, /could not be started/],
  ['crashes', node('-e', 'console.error("no database"); process.exit(2)'), /code 2.*no database/s],
  ['prints and leaves', node('-e', 'console.log("usage: tool FILE")'), /code 0/],
  ['never answers', node('-e', 'process.stdin.resume()'), /silent/, { timeoutMs: 200 }],
  ['floods its output', node('-e', 'setInterval(() => console.log("y\\n".repeat(5000)))'), /more than 10000 lines/],
])('a program that %s gives the cause and no finding', async (_, command, cause, options = {}) => {
  expect(await probed(command, options)).toMatchObject({
    era: 'unknown',
    findings: [],
    couldNotTell: expect.stringMatching(cause),
  });
});

test('an abort leaves no process, even one that ignores its input closing and SIGTERM', async () => {
  const PID_FILE = join(scratchFolder(), 'pids');
  const controller = new AbortController();
  const probing = probeStdio(faulty('lingers', LEGACY, { PID_FILE }), { signal: controller.signal });
  const pids = () => (existsSync(PID_FILE) ? readFileSync(PID_FILE, 'utf8').match(/\d+/g) : null) ?? [];
  await expect.poll(pids, { timeout: 30_000 }).toHaveLength(2);
  controller.abort(new Error('Stopped.'));
  await expect(probing).rejects.toThrow('Stopped.');
  const isRunning = (pid) =>
    /^\d+ \(.*\) [^Z]/.test(existsSync(`/proc/${pid}/stat`) ? readFileSync(`/proc/${pid}/stat`, 'utf8') : '');
  await expect.poll(() => pids().filter(isRunning)).toEqual([]);
});
