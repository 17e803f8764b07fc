import { execFileSync, spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DockerComposeEnvironment, type StartedDockerComposeEnvironment, Wait } from 'testcontainers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startChild } from '../../system/child.ts';
import { freePort } from '../../system/ports.ts';
import { cellOf } from '../lab/support.ts';
import { copyCheckout } from '../support/checkout.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { lacks } from '../support/tools.ts';

const LONG = 1_200_000;
/** Only root can make a clone that belongs to someone else. */
const UID = process.getuid() || 4321;

const output = (command, args, options = {}) => execFileSync(command, args, { encoding: 'utf8', ...options }).trim();
const resultsIn = (folder) => JSON.parse(readFileSync(join(folder, 'results/latest/results.json'), 'utf8'));

function usedClone(uid) {
  const folder = copyCheckout(mkdtempSync(join(tmpdir(), 'mcp-lab-clone-')));
  // What using a clone leaves in it: a virtual environment, whose links lead nowhere in an image, and a user's own files.
  mkdirSync(join(folder, 'sdks/.built/python-1/bin'), { recursive: true });
  symlinkSync('/no/such/python3', join(folder, 'sdks/.built/python-1/bin/python3'));
  writeFileSync(join(folder, 'mcp.json'), '{}');
  if (uid !== process.getuid()) output('chown', ['-R', `${uid}:${uid}`, folder]);
  return folder;
}

async function composeUp(cwd, env = {}) {
  const options = { cwd, env: { REPORT_PORT: `${await freePort()}`, ...env } };
  const up = startChild('docker', {
    ...options,
    args: ['compose', 'up', '--exit-code-from', 'lab', '--attach', 'lab'],
  });
  const { code } = await up.exited;
  await startChild('docker', { ...options, args: ['compose', 'down', '--volumes'] }).exited;
  return { code, output: up.lastOutput() };
}

describe.skipIf(lacks('docker'))('the Compose file of a clone', () => {
  let clone: string;
  let environment: StartedDockerComposeEnvironment;
  let port: number;

  beforeAll(async () => {
    clone = usedClone(UID);
    port = await freePort();
    environment = await new DockerComposeEnvironment(clone, 'docker-compose.yml')
      .withEnvironment({ REPORT_PORT: `${port}` })
      .withDefaultWaitStrategy(Wait.forHealthCheck())
      .withWaitStrategy('lab-1', Wait.forLogMessage(/The report: |^mcp-lab: /))
      .withStartupTimeout(LONG)
      .up();
  }, LONG);

  afterAll(async () => {
    await environment?.down();
    rmSync(clone, { recursive: true, force: true });
  });

  test('the lab passes through HAProxy, with its load stage', () => {
    const id = environment.getContainer('lab-1').getId();
    expect(output('docker', ['wait', id]), spawnSync('docker', ['logs', id]).output.join('')).toBe('0');
    const { cells, provenance } = resultsIn(clone);
    expect(cells.filter(({ outcome }) => outcome !== 'not-run').length).toBeGreaterThanOrEqual(140);
    expect(provenance).toMatchObject({ balancer: 'haproxy', versions: { k6: expect.stringContaining('1.2.3') } });
  });

  test('it agrees with local processes on every cell that is not down to chance', { timeout: LONG }, async () => {
    const local = (await runCli(['run', '--stages', 'matrix', '--json'], { cwd: scratchFolder() })).json();
    const settled = ({ cells }) =>
      cells.filter(({ chance }) => !chance).map((cell) => [cell.client, cell.deployment, cell.outcome, cell.version]);
    expect(settled(local).length).toBeGreaterThanOrEqual(140);
    expect(settled(resultsIn(clone))).toEqual(settled(local));
  });

  test('the report is served on loopback, at the address that it prints', async () => {
    const logs = spawnSync('docker', ['logs', environment.getContainer('report-1').getId()]).output.join('');
    expect(logs).toContain(`http://127.0.0.1:${port}`);
    const page = await fetch(`http://127.0.0.1:${port}/`);
    expect(await page.text()).toContain('mixed-era-aware');
  });

  test.each(['report-1', 'haproxy-1', 'nginx-1', 'dual-1-1'])('%s does not run as root', async (name) => {
    const { stdout } = await environment.getContainer(name).exec(['id', '-u']);
    expect(Number(stdout)).toBeGreaterThan(0);
  });

  test('the image holds nothing that was left in the clone', async () => {
    const names = (await environment.getContainer('report-1').exec(['ls', '/app'])).stdout.split(/\s+/);
    expect(names).toContain('lab.yaml');
    expect(names).not.toContain('mcp.json');
    expect(names).not.toContain('sdks');
  });

  test('the results belong to the host user, who can delete them', () => {
    const results = join(clone, 'results');
    const owners = readdirSync(results, { recursive: true }).map((name) => statSync(join(results, name)).uid);
    expect(new Set(owners)).toEqual(new Set([UID]));
    expect(spawnSync('rm', ['-r', results], { uid: UID }).status).toBe(0);
  });
});

describe.skipIf(lacks('docker'))('docker compose up --exit-code-from lab', { timeout: LONG }, () => {
  test('exits with 1 for a mislabelled era, through nginx', async () => {
    const clone = usedClone(process.getuid());
    onTestFinished(() => rmSync(clone, { recursive: true, force: true }));
    const file = join(clone, 'lab.yaml');
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replace('builtin: modern, era: modern', 'builtin: modern, era: dual'),
    );
    const { code, output } = await composeUp(clone, { BALANCER: 'nginx', LAB_OPTIONS: '--only sdk2-default' });
    expect(code, output).toBe(1);
    expect(cellOf(resultsIn(clone), 'sdk2-default/modern')).toMatchObject({ outcome: 'refused', asExpected: false });
    expect(cellOf(resultsIn(clone), 'sdk2-default/mixed-era-aware')).toMatchObject({ outcome: 'works' });
  });

  test("exits with 0 for a user's own generated lab", async () => {
    const folder = scratchFolder();
    output('chmod', ['755', folder]);
    writeFileSync(
      join(folder, 'lab.yaml'),
      `servers:
  old: { command: node /app/dist/server.js legacy-2025-11-25, replicas: 2, env: { ALLOWED_HOSTS: "\${HOSTS}" } }
  new: { builtin: dual }
deployments:
  split:
    pools: { modern: { servers: [new] }, legacy: { servers: [old], policy: sticky } }
    routes: [{ era: modern, pool: modern }, { pool: legacy }]`,
    );
    await runCli(['generate'], { cwd: folder });
    const earlier = join(folder, 'results/latest/traces');
    mkdirSync(earlier, { recursive: true });
    const ended = await composeUp(folder, { HOSTS: '*', LAB_OPTIONS: '--only split' });
    expect(ended.code, ended.output).toBe(0);
    expect(cellOf(resultsIn(folder), 'sdk-2025-11-25/split').instances).toHaveProperty('old-2');
    // Under rootless Docker the host user appears as root, but may change only what is theirs or open to all.
    const { uid, mode } = statSync(earlier);
    expect(uid === process.getuid() || (mode & 0o777) === 0o777).toBe(true);
  });
});
