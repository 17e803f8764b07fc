import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { freePort } from '../../system/ports.ts';
import { copyCheckout, shell } from '../support/checkout.ts';
import { scratchFolder } from '../support/cli.ts';
import { startServer } from '../support/servers.ts';
import { lacks } from '../support/tools.ts';

test.skipIf(lacks('actionlint'))('actionlint accepts the workflows and the action that they use', async () => {
  expect(await shell('actionlint .github/workflows/*.yml', '.')).toEqual({ code: 0, output: '' });
});

describe('the action', () => {
  const action = parse(readFileSync('action.yml', 'utf8'));

  /** Runs the action's last step as a runner would: its script, with its inputs in the environment. */
  async function gate(inputs, folder = scratchFolder()) {
    const { run, env } = action.runs.steps.at(-1);
    const given = Object.entries(env).map(([variable, expression]) => {
      const [, name] = /inputs\.(\w+)/.exec(expression);
      return [variable, inputs[name] ?? action.inputs[name].default ?? ''];
    });
    const summaryFile = join(scratchFolder(), 'summary.md');
    const runner = { GITHUB_ACTION_PATH: resolve('.'), GITHUB_STEP_SUMMARY: summaryFile };
    const ended = await shell(run, folder, { ...Object.fromEntries(given), ...runner });
    return { ...ended, folder, summary: existsSync(summaryFile) ? readFileSync(summaryFile, 'utf8') : '' };
  }

  test('passes a healthy lab, and never shows its results for a later run that reached nothing', async () => {
    const healthy = await gate({ lab: resolve('test/package/healthy.yaml') });
    expect(healthy).toMatchObject({ code: 0, summary: expect.stringContaining('sdk2-auto') });
    const down = await gate({ url: `http://127.0.0.1:${await freePort()}/mcp` }, healthy.folder);
    expect(down).toMatchObject({ code: 3, summary: expect.stringContaining('wrote no results') });
  });

  test('fails a faulty server, keeping the token out and an input as text', async () => {
    const server = await startServer('half-migrated');
    onTestFinished(server.stop);
    const call = 'echo={"text":"$(touch planted)"}';
    const { code, summary, output, folder } = await gate({ url: server.url, token: 'planted-77aa01c3', call });
    expect(code).toBe(1);
    expect(summary).toContain('modern/result-type');
    expect(summary + output).not.toContain('planted-77aa01c3');
    expect(existsSync(join(folder, 'planted'))).toBe(false);
  });

  test('refuses to pass the built-in lab off as the user’s', async () => {
    expect(await gate({})).toMatchObject({ code: 2, output: expect.stringContaining('"url" or a "lab"') });
  });
});

test('the site’s index links to the runs that exist', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'site/newest'), { recursive: true });
  writeFileSync(join(folder, 'site/newest/index.html'), '');
  await shell(`"${resolve('.ci/nightly')}" index`, folder);
  expect(readFileSync(join(folder, 'site/index.html'), 'utf8').match(/href="[^"]*"/g)).toEqual(['href="newest/"']);
});

test('sdks:newest moves the current SDKs on, and leaves the releases that stand for old revisions', async () => {
  const folder = copyCheckout(scratchFolder());
  const locked = (name) =>
    JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8')).packages[`node_modules/${name}`].version;
  const lockOnly = { npm_config_package_lock_only: 'true' };
  await shell('npm install --ignore-scripts -E sdk-2025-11-25@npm:@modelcontextprotocol/sdk@1.24.0', folder, lockOnly);
  expect(locked('sdk-2025-11-25')).toBe('1.24.0');
  expect((await shell('npm run sdks:newest', folder, lockOnly)).code).toBe(0);
  expect(locked('sdk-2025-11-25')).toMatch(/^1\.(3[2-9]|[4-9]\d)\./);
  expect(locked('sdk-2025-06-18')).toBe('1.24.0');
});
