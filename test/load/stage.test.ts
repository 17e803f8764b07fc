import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runSchema } from '../../core/results/run.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { sharedServers } from '../support/fleets.ts';
import { rulesOf } from '../support/load.ts';
import { mutant } from '../support/mutant.ts';
import { serverCommandLine } from '../support/servers.ts';
import { lacks } from '../support/tools.ts';

const servers = { old: { command: serverCommandLine('legacy-2025-11-25'), replicas: 2 } };
const deployments = {
  sticky: { servers: ['old'], policy: 'sticky' },
  blind: { servers: ['old'], specimen: true },
};
const trips = ['fleet/session-affinity'];

async function run(lab: object, stages = ['--stages', 'load'], env = {}) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'lab.yaml'), JSON.stringify({ servers, deployments, ...lab }));
  const result = await runCli(['run', '--lab', 'lab.yaml', ...stages, '--out', '.', '--json'], { cwd, env });
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
  return { ...result, read, results: () => runSchema.parse(JSON.parse(read('results.json'))) };
}

describe.skipIf(lacks('k6'))("the load stage of a user's lab", () => {
  test('a control that fails as it should passes the run, and both stages reach the results and the page', async () => {
    const load = [
      { scenario: 'affinity', deployment: 'sticky' },
      { scenario: 'affinity', deployment: 'blind', trips },
    ];
    const { code, results, read } = await run({ load }, ['--stages', 'load,handover']);
    expect([code, results().findings]).toEqual([0, []]);
    expect(results()).toMatchObject({
      load: {
        measurements: [
          { role: 'subject', passed: true },
          { role: 'faulty', passed: false, asExpected: true },
        ],
      },
      handover: { pools: expect.arrayContaining([{ client: 'legacy', shared: [], sticky: ['old'] }]) },
    });
    expect(read('index.html')).toContain('failed, as it should');
    expect(read('traces/load/2-affinity-blind.har')).toContain('session-alias');
  });

  test('a fault, or a control that does not fail, fails the run', async () => {
    const load = [
      { scenario: 'affinity', deployment: 'blind' },
      { scenario: 'mixed', deployment: 'blind' },
      { scenario: 'affinity', deployment: 'sticky', trips },
    ];
    const { code, results } = await run({ load });
    expect([code, rulesOf(results())]).toEqual([1, ['fleet/session-affinity', 'load/control-passed']]);
  });
});

describe.skipIf(lacks('k6'))('a server that the lab knows by its URL', () => {
  const { urlOf } = sharedServers();

  test('gets no load unless that is asked for, alone or in a pool', async () => {
    const lab = { servers: { live: { url: await urlOf('H1') } }, deployments: { pool: { servers: ['live'] } } };
    const { code, results } = await run(lab, ['--skip', 'matrix,gauntlet']);
    expect([code, results().load]).toEqual([
      0,
      { status: 'not-run', reason: expect.stringContaining('--stages load') },
    ]);
  });

  test('gets it with --stages load, and a load that could not be measured is no pass', async () => {
    // Of all the lab's requests, only k6's have no keep-alive line.
    const url = await mutant(await urlOf('H1'), {
      request: ({ headers }) => headers.connection !== 'keep-alive' && { status: 401 },
    });
    const { code, results } = await run({ servers: { live: { url } }, deployments: {} });
    expect([code, results().verdict.summary]).toEqual([3, expect.stringMatching(/Load, mixed on live.*401/)]);
  });
});

test('without k6 the stage is not run, and says how to get it', async () => {
  const { results } = await run({ servers: { old: { ...servers.old, replicas: 1 } } }, undefined, { PATH: '' });
  expect(results().load).toEqual({ status: 'not-run', reason: expect.stringContaining('install-k6') });
});

test('a load entry that names no deployment is refused with the likely intent', async () => {
  const { code, stderr } = await run({ load: [{ scenario: 'mixed', deployment: 'stiky' }] });
  expect([code, stderr]).toEqual([2, expect.stringContaining('Did you mean "sticky"?')]);
});
