import { execFileSync } from 'node:child_process';
import { beforeAll, describe, expect, test } from 'vitest';
import { startChild } from '../../system/child.ts';
import { packagePath } from '../../system/paths.ts';
import { cellOf, labFile, runMatrix } from '../lab/support.ts';
import { startCli } from '../support/cli.ts';
import { lacks } from '../support/tools.ts';

const docker = (args, input?) => execFileSync('docker', args, { encoding: 'utf8', input }).trim();
const containers = (format = '{{.ID}}') => docker(['ps', '-a', '--filter', 'label=mcp-lab=server', '--format', format]);

function imageOf(name, command) {
  docker(['build', '-q', '-t', `mcp-lab-test:${name}`, '-'], `FROM mcp-lab-test:base\nCMD ${command}`);
  return `mcp-lab-test:${name}`;
}

describe.skipIf(lacks('docker'))('servers that are images', () => {
  let dual: string;

  beforeAll(async () => {
    const build = startChild('docker', { args: ['build', '-t', 'mcp-lab-test:base', packagePath('')] });
    expect((await build.exited).code, build.lastOutput()).toBe(0);
    dual = imageOf('dual', 'node dist/server.js dual');
  }, 1_200_000);

  /** Starts a run whose only client waits for ever, and gives it once that client has begun. */
  async function heldRun() {
    const { folder } = labFile(`servers: { next: { image: "${dual}" } }
builtinClients: []
clients: { waits: { command: sleep 50, era: dual } }`);
    const cli = startCli(['run', '--lab', 'lab.yaml', '--stages', 'matrix'], { cwd: folder });
    await cli.untilOutput(/matrix: 0 of/);
    return cli;
  }

  test('join the matrix with their era probed, and leave no container', async () => {
    const lab = `servers: { next: { image: "${dual}", port: 4000, replicas: 2 } }`;
    const { code, json, stderr } = await runMatrix(lab, { args: ['--only', 'sdk2-*'] });
    expect(code, stderr).toBe(0);
    expect(json().servers[0].era).toBe('dual');
    expect(Object.keys(cellOf(json(), 'sdk2-pinned/next').instances)).toHaveLength(2);
    expect(containers()).toBe('');
  });

  test('are published on loopback only, and removed on Ctrl-C', async () => {
    const { child, done } = await heldRun();
    expect(containers('{{.Ports}}')).toMatch(/^127\.0\.0\.1:\d+->3000\/tcp$/);
    child.kill('SIGINT');
    expect((await done).code).toBe(3);
    expect(containers()).toBe('');
  });

  test('are named when they die', async () => {
    const { done } = await heldRun();
    docker(['kill', containers()]);
    expect(await done).toMatchObject({ code: 3, stderr: expect.stringContaining('Server next-1 died during the run') });
    expect(containers()).toBe('');
  });

  test('give the cause when their program does not exist', async () => {
    const { code, stderr } = await runMatrix(`servers: { next: { image: "${imageOf('absent', '["absent"]')}" } }`);
    expect(code).toBe(3);
    expect(stderr).toMatch(/Server next-1 could not be started.*absent.*not found/s);
    expect(containers()).toBe('');
  });

  test('show their last output when they fail to start', async () => {
    const broken = imageOf('broken', 'echo no database >&2; exit 7');
    const { code, stderr } = await runMatrix(`servers: { next: { image: "${broken}" } }`);
    expect(code).toBe(3);
    expect(stderr).toMatch(/Server next-1 exited with code 7.*no database/s);
    expect(containers()).toBe('');
  });
});
