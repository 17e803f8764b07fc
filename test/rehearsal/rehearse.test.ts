import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { rehearseDocumentSchema } from '../../core/results/rehearsal.ts';
import { isAlive, labFile } from '../lab/support.ts';
import { mirror, serve } from '../lb/support.ts';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { mutant } from '../support/mutant.ts';
import { serverCommandLine, startServer } from '../support/servers.ts';
import { lacks } from '../support/tools.ts';

const CLIENTS = 'builtinClients: [sdk-2025-11-25, sdk2-auto, sdk2-pinned]';
const builtins = (old, fresh) => `servers: { a: { builtin: ${old} }, b: { builtin: ${fresh} } }\n${CLIENTS}`;
const argumentsFor = (text, ...more) => [
  'rehearse',
  '--lab',
  labFile(text).file,
  '--old',
  'a',
  '--new',
  'b',
  '--step-calls',
  '20',
  ...more,
];
const planOf = ({ plans }, name) => plans.find(({ plan }) => plan === name);
const sum = (tallies, figure) => tallies.reduce((total, tally) => total + tally[figure], 0);

async function running(build) {
  const server = await startServer(build);
  onTestFinished(server.stop);
  return server.url;
}

describe.each(['embedded', 'haproxy'] as const)('on %s', (balancer) => {
  test.skipIf(balancer === 'haproxy' && lacks(balancer))(
    'from legacy to dual-era, only the staged plan is safe',
    async () => {
      const { code, json } = await runCli(
        argumentsFor(builtins('legacy-2025-11-25', 'dual'), '--balancer', balancer, '--json'),
      );
      const result = rehearseDocumentSchema.parse(json());
      expect([code, result.recommended, result.balancer.split(' ')[0]]).toEqual([0, 'staged', balancer]);
      expect(result.findings.map(({ rule, level }) => [rule, level])).toEqual([['rehearsal/lost-features', 'advice']]);

      const staged = planOf(result, 'staged');
      expect(staged.lost).toBe(0);
      expect(staged.calls).toBeGreaterThanOrEqual(7 * 20);
      expect(staged.steps.map(({ tallies }) => tallies[0].featuresLost.join())).toEqual([
        '',
        '',
        '',
        ...Array(4).fill('elicitation,list-changed'),
      ]);
      expect(staged.steps[0].tallies.map(({ era }) => era)).toEqual(['legacy', 'dual']);
      expect(staged.steps[4]).toMatchObject({ serving: ['b-1', 'b-2'], tallies: [{}, {}, { era: 'modern' }] });

      expect(planOf(result, 'rolling').lost).toBeGreaterThan(0);
      // The pinned client is stranded too, but the old build never served it.
      const stranded = planOf(result, 'rollback').steps[1].tallies.filter((tally) => tally.stranded > 0);
      expect(stranded.map(({ era, stranded }) => [era, stranded])).toEqual([
        ['legacy', 1],
        ['dual', 1],
      ]);
      expect(sum(planOf(result, 'crash').steps[1].tallies, 'stranded')).toBe(0);
    },
  );
});

test('a new build with sessions waits for the old ones to end, and the runbook says so', async () => {
  const { code, stdout } = await runCli(
    argumentsFor(builtins('legacy-2025-11-25', 'dual-sessions'), '--plan', 'staged'),
  );
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Runbook: staged.*backend mcp\.old.*Wait until the old build has no sessions left.*set map \S+ mcp\.session new/s,
  );
});

test('a crash strands the sessions of the dead replica', async () => {
  const lab = builtins('dual', 'legacy-2025-11-25').replace(CLIENTS, '');
  const { code, json } = await runCli(argumentsFor(lab, '--plan', 'crash', '--json'));
  expect(code).toBe(1);
  expect(sum(json().plans[0].steps[1].tallies, 'stranded')).toBeGreaterThan(0);
});

test('a stateless legacy build runs calls that its modern clients then reject', async () => {
  const { code, json } = await runCli(
    argumentsFor(builtins('legacy-stateless', 'dual'), '--plan', 'rollback', '--json'),
  );
  const { tallies } = json().plans[0].steps[1];
  expect(code).toBe(1);
  expect(tallies.find(({ era }) => era === 'dual').ranAnyway).toBeGreaterThan(0);
  expect(tallies.find(({ era }) => era === 'legacy').ranAnyway).toBe(0);
});

test('a run holds only avoidable losses of the staged plan against the lab', async () => {
  const lab = `servers: { d: { builtin: dual }, m: { builtin: modern }, h: { builtin: dual-sessions } }
${CLIENTS}
rehearsals: [{ old: d, new: m }, { old: d, new: h }]`;
  const { code, json } = await runCli(['run', '--lab', labFile(lab).file, '--stages', 'rehearsals', '--json'], {
    cwd: scratchFolder(),
  });
  const [unavoidable, avoidable] = json().rehearsals.rehearsals;
  expect(unavoidable.advice).toContain('m does not serve sdk-2025-11-25');
  expect(planOf(unavoidable, 'staged').lost).toBeGreaterThan(0);
  expect([unavoidable, avoidable].map((one) => planOf(one, 'staged').asExpected)).toEqual([true, false]);
  expect([code, json().findings.map(({ summary }) => summary)]).toEqual([
    1,
    [expect.stringContaining('staged plan from d to h')],
  ]);
});

test("a user's servers: no tool is called, each gets only its own credentials, and no session is left", async () => {
  const seen = { a: new Set(), b: new Set(), methods: new Set() };
  const open = new Set();
  const watched = async (name, build) =>
    mutant(await running(build), {
      request(asked) {
        seen[name].add(asked.headers['x-key']);
        seen.methods.add(asked.message?.method);
        if (name === 'a' && asked.verb === 'DELETE') open.delete(asked.headers['mcp-session-id']);
      },
      answer(answer, asked) {
        if (name === 'a' && asked.message?.method === 'initialize') open.add(answer.headers['mcp-session-id']);
      },
    });
  const lab = `servers:
  a: { url: "${await watched('a', 'legacy-2025-11-25')}", headers: { X-Key: first-secret } }
  b: { url: "${await watched('b', 'dual')}", headers: { X-Key: second-secret } }
builtinClients: [sdk-2025-11-25]`;
  const { stdout, json } = await runCli(argumentsFor(lab, '--plan', 'rolling', '--step-calls', '1', '--json'));
  expect(json().call).toBe('tools/list');
  expect([[...seen.a], [...seen.b], seen.methods.has('tools/call'), [...open]]).toEqual([
    ['first-secret'],
    ['second-secret'],
    false,
    [],
  ]);
  expect(stdout).not.toContain('-secret');
});

test('a new build that shows clients of one era no tools fails, although no request does', async () => {
  const empty = await mutant(await running('dual'), {
    answer: ({ message }, { isModern }) => void (isModern && message?.result?.tools?.splice(0)),
  });
  const lab = `servers: { a: { builtin: dual }, b: { url: "${empty}" } }\nbuiltinClients: [sdk2-auto]`;
  const { code, stdout } = await runCli(argumentsFor(lab, '--plan', 'rollback', '--step-calls', '1'));
  expect([code, stdout]).toEqual([1, expect.stringMatching(/rehearsal\/lost-tools.*sdk2-auto.*echo/s)]);
});

describe('a broken new build', () => {
  /** Fails one list in so many, with that status. */
  const SERVER = `const [every, status] = process.argv.slice(2).map(Number);
  let lists = 0;
  require('node:http').createServer(async (request, response) => {
    const { id, method, params } = (await require('node:stream/consumers').json(request).catch(() => {})) ?? {};
    if (id === undefined) return response.writeHead(method ? 202 : 405).end();
    const fails = method === 'tools/list' && ++lists % every === 0;
    const serverInfo = { name: 'b', version: '1' };
    const result = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo, tools: [] };
    const answer = fails ? { error: { code: -32603, message: 'No database' } } : { result };
    response.writeHead(fails ? status : 200, { 'Content-Type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  }).listen(process.env.PORT, '127.0.0.1');`;

  function run(failing, ...args) {
    const lab = `servers: { a: { command: node server.cjs Infinity }, b: { command: node server.cjs ${failing} } }
builtinClients: [sdk-2025-11-25]
rehearsals: [{ old: a, new: b }]`;
    return runCli([...args, '--lab', labFile(lab, { 'server.cjs': SERVER }).file, '--json'], { cwd: scratchFolder() });
  }
  const REHEARSE = ['rehearse', '--old', 'a', '--new', 'b', '--step-calls', '20'];

  test('that serves no client is a fault, in a run too', async () => {
    const { code, json } = await run('1 400', 'run', '--stages', 'rehearsals');
    const [{ advice, plans }] = json().rehearsals.rehearsals;
    expect([code, advice]).toEqual([1, 'No plan can be safe: b serves no client.']);
    expect(plans.map(({ plan }) => plan)).toEqual(['staged', 'rolling']);
    expect(json().findings.map(({ rule }) => rule)).toContain('rehearsal/lost-calls');
  });

  test('that fails now and then is a fault', async () => {
    const { code, stderr } = await run('5 400', ...REHEARSE);
    expect(code, stderr).toBe(1);
  });

  test('that only wants credentials is none', async () => {
    expect(await run('1 401', ...REHEARSE)).toMatchObject({ code: 3, stderr: expect.stringContaining('can use b') });
  });
});

test('one passing failure of the old build excuses no client', async () => {
  let greetings = 0;
  const old = await mutant(await running('dual'), {
    request: ({ method }) => method === 'initialize' && ++greetings === 1 && { status: 503 },
  });
  const lab = `servers: { a: { url: "${old}" }, b: { builtin: modern } }\nbuiltinClients: [sdk-2025-11-25, sdk2-pinned]`;
  const { code, json } = await runCli(argumentsFor(lab, '--plan', 'rolling', '--step-calls', '1', '--json'));
  expect([code, json().advice]).toEqual([1, expect.stringContaining('b does not serve sdk-2025-11-25')]);
});

test('a server that offers nothing cannot be rehearsed', async () => {
  const bare = await mutant(await running('dual'), {
    answer: ({ message }) =>
      void (message?.result?.capabilities && Object.assign(message.result, { capabilities: {} })),
  });
  const lab = `servers: { a: { url: "${bare}" }, b: { url: "${bare}" } }\nbuiltinClients: [sdk2-auto]`;
  const ran = await runCli(argumentsFor(lab, '--plan', 'rollback', '--step-calls', '1'));
  expect(ran).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining('offers no tools') });
});

test('a recommendation names the command clients that it does not cover, in a run too', async () => {
  const lab = `servers: { a: { builtin: dual }, b: { builtin: dual } }
builtinClients: [sdk2-auto]
clients: { agent: { command: "exit 1", era: dual } }
rehearsals: [{ old: a, new: b }]`;
  const alone = await runCli(argumentsFor(lab, '--plan', 'rolling'));
  expect(alone.stdout.replace(/\s+/g, ' ')).toContain('lost no call. This says nothing of agent');
  const run = await runCli(['run', '--lab', labFile(lab).file, '--stages', 'rehearsals'], { cwd: scratchFolder() });
  expect(run.stdout.replace(/\s+/g, ' ')).toContain('use the rolling plan (not rehearsed: agent)');
});

test('a plan in which no client has anything to lose is no pass', async () => {
  const lab = builtins('legacy-2025-11-25', 'modern').replace('sdk2-auto, ', '');
  const ran = await runCli(argumentsFor(lab, '--plan', 'rollback'));
  expect(ran).toMatchObject({ code: 3, stderr: expect.stringContaining('No client can use both') });
});

test.skipIf(lacks('haproxy'))('Ctrl-C leaves no process and no file', async () => {
  const command = (build) => JSON.stringify(`echo $$ >> pids; exec ${serverCommandLine(build)}`);
  const args = argumentsFor(
    `servers: { a: { command: ${command('legacy-2025-11-25')} }, b: { command: ${command('dual')} } }\n${CLIENTS}`,
    '--balancer',
    'haproxy',
  );
  const temporary = scratchFolder();
  const { child, done, untilOutput } = startCli(args, { env: { TMPDIR: temporary } });
  await untilOutput(/steps: 1 /);
  const children =
    process.platform === 'linux' ? readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8') : '';
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining('Interrupted') });
  const pids = `${children} ${readFileSync(join(args[2], '../pids'), 'utf8')}`.match(/\d+/g).map(Number);
  expect(pids.length).toBeGreaterThanOrEqual(4);
  expect([pids.filter(isAlive), readdirSync(temporary)]).toEqual([[], []]);
});

test('an endpoint that is not MCP cannot be rehearsed', async () => {
  const server = await serve((incoming, outgoing) => mirror(incoming, outgoing.writeHead(404), ''));
  onTestFinished(server.close);
  const ran = await runCli(
    argumentsFor(`servers: { a: { url: "${server.origin}" }, b: { builtin: dual } }\n${CLIENTS}`),
  );
  expect(ran).toMatchObject({ code: 3, stderr: expect.stringContaining('No client can use a') });
});

test.each([
  [['--old', 'duel', '--new', 'modern'], 'Did you mean "dual"?'],
  [['--old', 'dual', '--new', 'dual'], 'the same server'],
  [['--old', 'http://localhost:3000', '--new', 'dual'], 'Give each URL a name'],
])('%j is bad usage', async (args, message) => {
  expect(await runCli(['rehearse', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
