import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startChild } from '../../system/child.ts';
import { packagePath } from '../../system/paths.ts';
import { runCli, startCli } from '../support/cli.ts';
import { lacks } from '../support/tools.ts';
import { isAlive, labFile } from './support.ts';

const CLI = [process.execPath, packagePath('dist/mcp-lab.js')];
const SMALL = 'servers: { a: { builtin: legacy-stateless } }\nbuiltinClients: [sdk-2025-03-26]';
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const EARLIER = { '.mcp-lab-files': 'results.json\n', 'results.json': 'earlier' };

/** A lab beside earlier results, with a temporary folder of its own that also marks every process that it starts. */
function site(lab: string, files = {}) {
  const { folder } = labFile(lab, files);
  const [out, temporary] = [join(folder, 'out'), join(folder, 'tmp')];
  for (const path of [out, temporary]) mkdirSync(path);
  for (const [name, text] of Object.entries(EARLIER)) writeFileSync(join(out, name), text);
  const lock = join(out, '.mcp-lab-lock');
  const read = (path) => {
    try {
      return readFileSync(path, 'utf8');
    } catch {
      return '';
    }
  };
  const processes = () =>
    readdirSync('/proc')
      .map(Number)
      .filter((pid) => read(`/proc/${pid}/environ`).includes(`TMPDIR=${temporary}\0`) && isAlive(pid));
  const has = (name) => existsSync(join(folder, name));
  const expectNoProcess = () => vi.waitFor(() => expect(processes()).toEqual([]), { timeout: 20_000 });
  return {
    out,
    args: ['run', '--lab', 'lab.yaml', '--out', 'out'],
    options: { cwd: folder, env: { TMPDIR: temporary } },
    pidOf: (text) => processes().find((pid) => read(`/proc/${pid}/cmdline`).includes(text)),
    holdLock: () => mkdirSync(lock),
    has,
    untilFile: (name) => vi.waitFor(() => expect(has(name)).toBe(true), { timeout: 100_000 }),
    expectNoProcess,
    async expectNoTrace() {
      await expectNoProcess();
      rmSync(lock, { recursive: true, force: true });
      expect(readdirSync(temporary)).toEqual([]);
      expect(Object.fromEntries(readdirSync(out).map((name) => [name, read(join(out, name))]))).toEqual(EARLIER);
    },
  };
}

/** A limit on the size of files fails a write halfway, as a full disk does, and needs no privilege. */
function withRoomFor(blocks, args, options, redirection = '') {
  const script = `trap '' XFSZ; ulimit -f ${blocks}; exec "$@" ${redirection}`;
  return startChild('sh', { args: ['-c', script, 'sh', ...CLI, ...args], ...options });
}

const WAITS = '"touch reached; sleep 100 | cat"';
const WAITING_CLIENT = `servers: { a: { builtin: legacy-stateless } }
builtinClients: []
clients: { waits: { command: ${WAITS}, era: dual } }`;
const PAIR = `servers: { a: { builtin: legacy-stateless, replicas: 2 }, b: { builtin: legacy-stateless, replicas: 2 } }
builtinClients: [sdk-2025-03-26]`;
const MANY = Array.from({ length: 5 }, (_, at) => `s${at}: { builtin: legacy-stateless }`).join(', ');
const repeated = (entry) => `[${Array(20).fill(entry).join(', ')}]`;

/** Each lab stays in its stage for long after the sign that it has got there. */
const STAGES = {
  setup: { stage: 'matrix', lab: `servers: { a: { command: x, setup: ${WAITS} } }` },
  'start-up': { stage: 'matrix', lab: `servers: { a: { command: ${WAITS}, replicas: 2 } }` },
  matrix: { stage: 'matrix', lab: WAITING_CLIENT },
  gauntlet: { stage: 'gauntlet', lab: WAITING_CLIENT },
  handover: { stage: 'handover', lab: `servers: { ${MANY} }`, sign: /handover: / },
  rehearsals: {
    stage: 'rehearsals',
    lab: `${PAIR}\nrehearsals: ${repeated('{ old: a, new: b }')}`,
    sign: /rehearsals: /,
  },
  load: { stage: 'load', lab: `${SMALL}\nload: ${repeated('{ scenario: mixed, deployment: a }')}`, sign: /load: / },
};

async function runUntil(name: keyof typeof STAGES) {
  const { stage, lab, sign } = { sign: undefined, ...STAGES[name] };
  const place = site(lab);
  // However slow this test is, the run cannot finish first.
  place.holdLock();
  const cli = startCli([...place.args, '--stages', stage], place.options);
  onTestFinished(() => void cli.child.kill());
  if (sign) await cli.untilOutput(sign);
  else await place.untilFile('reached');
  return { ...place, ...cli };
}

describe.skipIf(process.platform !== 'linux')('a run leaves no process or file, and the earlier results', () => {
  for (const name of Object.keys(STAGES) as (keyof typeof STAGES)[]) {
    test.skipIf(name === 'load' && lacks('k6')).each(SIGNALS)(`after %s during ${name}`, async (signal) => {
      const { child, done, expectNoTrace } = await runUntil(name);
      child.kill(signal);
      expect(await done).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining('Interrupted') });
      await expectNoTrace();
    });
  }

  test.each(SIGNALS)('after %s while it waits for its turn to write', async (signal) => {
    const { args, options, holdLock, expectNoTrace } = site(SMALL);
    holdLock();
    const { child, done, untilOutput } = startCli([...args, '--stages', 'matrix'], options);
    await untilOutput(/matrix: 1 of 1/);
    await vi.waitFor(() => expect(readdirSync(options.env.TMPDIR)).toEqual([]), { timeout: 100_000 });
    child.kill(signal);
    expect(await done).toMatchObject({ code: 3, stderr: expect.stringMatching(`Interrupted by .*${signal}`) });
    await expectNoTrace();
  });

  for (const name of ['matrix', 'load'] as const) {
    test.skipIf(name === 'load' && lacks('k6'))(`after a server is killed during ${name}`, async () => {
      const { done, pidOf, expectNoTrace } = await runUntil(name);
      process.kill(pidOf('dist/server.js'), 'SIGKILL');
      const stderr = expect.stringContaining('Server a-1 died during the run: it was ended by SIGKILL');
      expect(await done).toMatchObject({ code: 3, stdout: '', stderr });
      await expectNoTrace();
    });
  }

  test.each([
    ['a trace', 16],
    ['the report', 200],
  ])('when the disk has no room for %s', async (_, blocks) => {
    const { args, options, expectNoTrace } = site(SMALL);
    const run = withRoomFor(blocks, [...args, '--stages', 'matrix'], options);
    expect(await run.exited).toMatchObject({ code: 3 });
    expect(run.lastErrors()).toMatch(/Cannot write the results to out: .*Earlier results are kept/);
    await expectNoTrace();
  });

  test.each([
    ['a server', 'servers: { a: { command: no-such-program serve } }', /Server a-1 exited with code 127.*not found/s],
    ['a client', `${SMALL}\nclients: { c: { command: no-such-program, era: dual } }`, /code 127.*not found/s],
  ])('when the program of %s is missing', async (_, lab, message) => {
    const { args, options, expectNoTrace } = site(lab);
    expect(await runCli(args, options)).toMatchObject({ code: 3, stderr: expect.stringMatching(message) });
    await expectNoTrace();
  });

  test('when a server finds its port in use', async () => {
    const twice = "for (const _ of [1, 2]) require('net').createServer().listen(process.env.PORT, '127.0.0.1');";
    const { args, options, expectNoTrace } = site('servers: { a: { command: node twice.cjs } }', {
      'twice.cjs': twice,
    });
    expect(await runCli(args, options)).toMatchObject({ code: 3, stderr: expect.stringMatching(/a-1.*EADDRINUSE/s) });
    await expectNoTrace();
  });
});

describe.skipIf(process.platform !== 'linux')('what a run started', () => {
  test('ends even when the lab is killed, and it ignores SIGTERM', async () => {
    const command = `"trap '' TERM; touch reached; sleep 40 | cat"`;
    const { args, options, untilFile, expectNoProcess } = site(`servers: { a: { command: ${command} } }`);
    const { child } = startCli(args, options);
    await untilFile('reached');
    child.kill('SIGKILL');
    await expectNoProcess();
  });

  test('has time to clean up, although the shell that started it is gone at once', async () => {
    const tidy = "trap 'sleep 0.05; touch tidied; exit' TERM; touch reached; sleep 100 & wait";
    const lab = 'servers: { a: { command: sh tidy.sh | cat } }';
    const { args, options, untilFile, has } = site(lab, { 'tidy.sh': tidy });
    const { child, done } = startCli(args, options);
    await untilFile('reached');
    child.kill('SIGINT');
    await done;
    expect(has('tidied')).toBe(true);
  });
});

test('output that only partly fits on the disk is not a success', async () => {
  const run = withRoomFor(1, ['rules', '--json'], site(SMALL).options, '> rules.json');
  expect(await run.exited).toMatchObject({ code: 3 });
});

test.each([[['init', 'new.yaml']], [['generate']]])('%j can be repeated once the disk has room', async (args) => {
  const { options } = site(SMALL);
  expect(await withRoomFor(0, args, options).exited).toMatchObject({ code: 2 });
  expect(await runCli(args, options)).toMatchObject({ code: 0 });
});

test('two runs at once both pass, and leave the whole of one', async () => {
  const { args, options, out } = site(SMALL);
  const both = await Promise.all([1, 2].map(() => runCli([...args, '--stages', 'matrix', '--json'], options)));
  expect(both.map(({ code }) => code)).toEqual([0, 0]);
  expect(both.map(({ stdout }) => stdout)).toContain(readFileSync(join(out, 'results.json'), 'utf8'));
  expect(readdirSync(out).filter((name) => name.startsWith('.'))).toEqual(['.mcp-lab-files']);
});

test('a lab that is stalled for longer than its timeout finds no fault', async () => {
  const { args, options } = site(`${PAIR}\ndeployments: { all: { servers: [a, b] } }`);
  const { child, done, untilOutput } = startCli([...args, '--only', 'all', '--timeout', '3', '--json'], options);
  await untilOutput(/matrix: 0 of/);
  // To the lab, a CPU that something else has taken looks like this.
  await startChild(`sleep 0.3; kill -STOP ${child.pid}; sleep 3.5; kill -CONT ${child.pid}`, { shell: true }).exited;
  expect((await done).json()).toMatchObject({ findings: [], cells: [{ fails: false }] });
});

test('a setup that leaves a daemon holding its output does not hang the run', async () => {
  const daemon = "require('child_process').spawn('sleep', ['300'], { detached: true, stdio: 'inherit' }).unref();";
  const lab = 'servers: { a: { command: "exit 9", setup: node daemon.cjs } }';
  const { args, options, pidOf } = site(lab, { 'daemon.cjs': daemon });
  onTestFinished(() => void (pidOf('sleep') && process.kill(pidOf('sleep'))));
  expect((await runCli(args, options)).stderr).toContain('exited with code 9');
}, 30_000);
