import { expect, test } from 'vitest';
import { BALANCERS } from '../../lb/kinds.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { lacks } from '../support/tools.ts';

// The dual-era client is the one whose lane a balancer can change.
const CELLS = 'sdk2-auto/{drops-*,*-era-aware,*-pair-sticky}';

test.skipIf(lacks('haproxy', 'nginx'))('the three balancers give the same cells', { timeout: 300_000 }, async () => {
  const matrices = [];
  for (const balancer of BALANCERS) {
    const { code, json } = await runCli(['run', '--only', CELLS, '--balancer', balancer, '--json'], {
      cwd: scratchFolder(),
    });
    expect(code).toBe(0);
    matrices.push(json().cells.map(({ deployment, outcome, version }) => [deployment, outcome, version]));
  }
  const [embedded, ...real] = matrices;
  expect(embedded.map(([, outcome]) => outcome)).toEqual(expect.arrayContaining(['works', 'degraded', 'broken']));
  expect(real).toEqual([embedded, embedded]);
});
