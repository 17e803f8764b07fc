import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readCapture } from '../../core/capture/read.ts';
import { explain } from '../../core/explain/explain.ts';
import { type Run, runSchema } from '../../core/results/run.ts';
import { BUILTIN_LAB, loadLab } from '../../lab/file/load.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { lacks } from '../support/tools.ts';
import { cellOf, runMatrix } from './support.ts';

const cwd = mkdtempSync(join(tmpdir(), 'mcp-lab-test-'));
const saved = (name) => readFileSync(join(cwd, 'results/latest', name), 'utf8');
let ran: Awaited<ReturnType<typeof runCli>>;
let run: Run;

beforeAll(async () => {
  ran = await runCli(['run', '--stages', 'matrix', '--json'], { cwd });
  run = runSchema.parse(ran.json());
}, 600_000);
afterAll(() => rmSync(cwd, { recursive: true, force: true }));

const row = (deployment) =>
  run.cells.filter((cell) => cell.deployment === deployment && cell.client !== 'sdk-http-sse');

test('every cell runs and is as the spec predicts', () => {
  expect(run.cells.filter(({ fails, outcome }) => fails || outcome === 'not-run')).toEqual([]);
  expect(run.findings).toEqual([]);
  expect(run.cells.length).toBeGreaterThanOrEqual(140);
  expect(ran.code, run.verdict.summary).toBe(0);
  expect(ran.stderr).toMatch(/matrix: (\d+) of \1\n/);
  expect(JSON.parse(saved('results.json'))).toEqual(ran.json());
});

test("all nine pairs of eras are tested and match the spec's matrix", () => {
  expect(run.eras.filter(({ cells, matching }) => cells > 0 && matching === cells)).toHaveLength(9);
  const pairs = (holds) => run.eras.filter(holds).map(({ client, server }) => `${client} ${server}`);
  expect(pairs(({ implied }) => implied)).toEqual(['dual dual', 'modern dual']);
  expect(pairs(({ expected }) => expected === 'refused')).toEqual(['legacy modern', 'modern legacy']);
});

test('the mixed fleet fails under round-robin and passes under era-aware routing', () => {
  for (const { journeys, succeeded } of row('mixed-round-robin')) expect(succeeded).toBeLessThan(journeys);
  for (const cell of row('mixed-era-aware')) expect(cell).toMatchObject({ outcome: 'works', succeeded: 20 });
  expect(Object.keys(cellOf(run, 'sdk2-pinned/mixed-era-aware').instances)).toEqual(['dual-1', 'dual-2', 'modern-1']);
});

test.each([
  ['sdk-2025-03-26/legacy-2025-11-25', { outcome: 'works', version: '2025-03-26', lanes: ['legacy'] }],
  ['sdk2-auto/legacy-2025-06-18', { outcome: 'works', version: '2025-06-18' }],
  ['sdk2-auto/dual', { version: '2026-07-28', lanes: ['modern'], features: { elicitation: 'works' } }],
  ['sdk2-default/dual', { outcome: 'works', features: { elicitation: 'not-offered', progress: 'works' } }],
  ['sdk2-default/modern', { outcome: 'refused', reason: expect.stringContaining('-32022') }],
  ['sdk2-pinned/half-migrated', { outcome: 'broken', reason: expect.stringContaining('resultType') }],
  ['sdk2-auto/drops-method-header', { outcome: 'degraded', reason: expect.stringContaining('silently fell back') }],
  ['sdk2-pinned/drops-version-header', { outcome: 'broken' }],
  ['sdk2-pinned/drops-param-header', { outcome: 'degraded', features: { 'header-param': 'fails' } }],
  ['sdk2-default/drops-session-header', { outcome: 'broken' }],
])('%s', (id, cell) => {
  expect(cellOf(run, id)).toMatchObject(cell);
});

test('a failed call that ran anyway is counted, and only where one did', () => {
  const deployments = run.cells.filter(({ ranAnyway }) => ranAnyway).map(({ deployment }) => deployment);
  expect(new Set(deployments)).toEqual(new Set(['dual-with-stateless']));
});

test("judging a cell's saved trace gives the findings of the live run", () => {
  const told = ({ rule, level, blame, actual }) => ({ rule, level, blame, actual });
  expect(run.cells.filter(({ findings }) => findings.length > 0).length).toBeGreaterThan(20);
  for (const { har, findings } of run.cells) {
    const again = explain(readCapture(saved(har))).findings;
    expect(again.map(told), har).toEqual(findings.map((position) => told(run.observed[position])));
  }
});

test('the command that a cell gives runs just that cell, and keeps the other results', async () => {
  const { repeat } = cellOf(run, 'sdk2-auto/dual');
  const before = saved('results.json');
  const again = await runCli([...repeat.split(' ').slice(1), '--json'], { cwd });
  expect(again.json().cells).toMatchObject([{ client: 'sdk2-auto', deployment: 'dual', outcome: 'works' }]);
  expect(saved('results.json')).toBe(before);
});

test.each([
  ['modern, era: modern', 'modern, era: dual', 'sdk2-default/modern'],
  ['dual, era: dual', 'dual, era: legacy', 'sdk2-pinned/dual'],
  ['legacy-stateless, era: legacy', 'legacy-stateless, era: dual', 'sdk2-auto/legacy-stateless'],
])('mislabelling %s fails the run', async (right, wrong, id) => {
  const { code, json } = await runMatrix(readFileSync(BUILTIN_LAB, 'utf8').replace(right, wrong), {
    args: ['--only', id],
  });
  expect(json().cells).toMatchObject([{ asExpected: false }]);
  expect(json().findings.map(({ rule }) => rule)).toContain('lab/declared-era');
  expect(code).toBe(1);
});

describe.each(['haproxy', 'nginx'] as const)('behind %s', (balancer) => {
  test.skipIf(lacks(balancer))('every cell that is not down to chance is as behind the embedded balancer', async () => {
    const balanced = loadLab().deployments.flatMap(({ name, direct }) => (direct ? [] : name));
    const settled = run.cells.filter(({ deployment, chance }) => balanced.includes(deployment) && !chance);
    const only = `{${settled.map(({ client, deployment }) => `${client}/${deployment}`)}}`;
    const { code, json } = await runCli(['run', '--balancer', balancer, '--only', only, '--json'], {
      cwd: scratchFolder(),
    });
    const seen = ({ client, deployment, outcome, version, features }) => [
      client,
      deployment,
      outcome,
      version,
      features,
    ];
    expect(settled.map(({ outcome }) => outcome)).toEqual(expect.arrayContaining(['works', 'degraded', 'broken']));
    expect(json().cells.map(seen)).toEqual(settled.map(seen));
    expect(code).toBe(0);
  });
});
