import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diffSchema } from '../../core/results/diff.ts';
import { diff } from '../../lab/diff/diff.ts';
import { freePort } from '../../system/ports.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { sharedServers } from '../support/fleets.ts';
import { mutant, rpcError } from '../support/mutant.ts';

const { urlOf } = sharedServers();
const target = (url) => ({ url, headers: [] });
const diffed = async (old, fresh, options = {}) => (await diff(target(old), target(fresh), options)).result;
const places = ({ comparisons }) => [
  ...new Set(comparisons.flatMap(({ differences }) => differences.map(({ change, where }) => `${change} ${where}`))),
];

/** A dual-era build whose results to one method on one lane are edited. */
async function build(isModern = false, method = '', edit = (result) => result) {
  return mutant(await urlOf('H1'), {
    answer({ message }, asked) {
      if (asked.isModern === isModern && asked.method === method && message?.result)
        message.result = edit(message.result);
    },
  });
}

const withoutHints = () => build(true, 'server/discover', ({ ttlMs, cacheScope, ...rest }) => rest);
const leaking = () => build(false, 'tools/list', (result) => ({ ...result, resultType: 'complete' }));

test('a fix to the modern lane alone passes, with that fix as the control', async () => {
  const { code, json } = await runCli(['diff', await withoutHints(), await build(), '--json']);
  const document = diffSchema.parse(json());
  expect(code).toBe(0);
  expect(document.comparisons.length).toBeGreaterThanOrEqual(25);
  expect(document).toMatchObject({ findings: [], control: { source: 'modern lane', seen: { change: 'added' } } });
  expect(document.rules.fixed).toHaveLength(1);
  expect(document.masked.map(({ where }) => where)).toEqual(['header mcp-session-id']);
});

test('one field leaked into the legacy lane fails, and is named', async () => {
  const { code, stdout } = await runCli(['diff', await build(), await leaking()]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/The legacy lane changed: 5 of \d+/);
  expect(stdout).toMatch(/result\.resultType\s+added/);
});

test('a change of key order fails', async () => {
  const reordered = await build(false, 'initialize', ({ protocolVersion, ...rest }) => ({ ...rest, protocolVersion }));
  const result = await diffed(await build(), reordered);
  expect(places(result)).toEqual(['reordered result']);
  expect(result.findings).toMatchObject([{ rule: 'diff/legacy-lane' }]);
});

test('a rule that goes from pass to fail is a finding although the legacy lane is the same', async () => {
  const result = await diffed(await build(), await withoutHints());
  expect(places(result)).toEqual([]);
  expect(result.rules.broke).toHaveLength(1);
  expect(result.findings).toMatchObject([{ rule: result.rules.broke[0], level: 'violation' }]);
});

test('with no difference on either lane the control is planted, and what varies by itself is listed', async () => {
  let count = 0;
  const counting = () => build(false, 'ping', () => ({ _meta: { request: count++ } }));
  const result = await diffed(await counting(), await counting());
  expect(result).toMatchObject({ findings: [], control: { source: 'planted change' } });
  expect(result.masked.map(({ where }) => where)).toContain('result._meta.request');
});

test('a change that is meant can be ignored, but not so much that the control goes unseen', async () => {
  const [old, fresh] = [await build(), await leaking()];
  expect(places(await diffed(old, fresh, { ignored: ['result.resultType'] }))).toEqual([]);
  await expect(diffed(old, fresh, { ignored: ['result'] })).rejects.toThrow(/went unseen/);
});

test('a secret that changes is caught without being shown', async () => {
  const keyed = (api_key) => build(false, 'ping', () => ({ _meta: { api_key } }));
  const result = await diffed(await keyed('first-secret'), await keyed('second-secret'));
  expect(places(result)).toEqual(['changed result._meta.api_key']);
  expect(JSON.stringify(result)).not.toMatch(/(first|second)-secret/);
});

test('dropping the legacy lane fails, and a comparison of nothing never passes', async () => {
  const [modern, dual] = [await urlOf('M1'), await urlOf('H1')];
  expect(places(await diffed(dual, modern))).toContain('changed status');
  await expect(diffed(modern, modern)).rejects.toThrow(/nothing to compare/);
  const { code, stderr } = await runCli(['diff', dual, `127.0.0.1:${await freePort()}/mcp`]);
  expect([code, stderr]).toEqual([3, expect.stringContaining('The new build: Nothing accepts connections')]);
});

/** Counts the walks that have begun, by a request that only `diff` sends. */
async function failing(afterWalks, fail) {
  let walks = 0;
  return mutant(await urlOf('H1'), {
    request(asked, response) {
      if (asked.message?.params?.protocolVersion === '2025-01-01') walks++;
      return walks > afterWalks && fail(asked, response);
    },
  });
}

test.each([
  ['dies', (_, response) => response.destroy() && 'handled', /The new build stopped answering/],
  ['stops taking the credentials', () => ({ status: 401 }), /The new build began to answer 401/],
])('a build that %s midway has not changed its lane', async (_, fail, message) => {
  await expect(diffed(await build(), await failing(0, fail))).rejects.toThrow(message);
});

test('a reply that the old build drops once it is known hides no difference', async () => {
  const old = await failing(
    2,
    ({ method }, reply) => method === 'resources/templates/list' && reply.destroy() && 'handled',
  );
  const fresh = await build(false, 'resources/templates/list', (result) => ({ ...result, extra: 1 }));
  expect(places(await diffed(old, fresh))).toEqual(['added result.extra']);
});

test('one endpoint under two spellings is no pass', async () => {
  const url = await urlOf('H1');
  const { code, stdout } = await runCli(['diff', url, url.replace('http://127.0.0.1', 'localhost')]);
  expect([code, stdout]).toEqual([3, expect.stringContaining('Both URLs are the same')]);
  expect(stdout).not.toContain('unchanged');
});

test('a URL without a path is compared where the probe found the endpoint', async () => {
  const [old, fresh] = [await build(), await build()];
  expect(places(await diffed(old, new URL(fresh).origin))).toEqual([]);
});

test('an uptime in seconds is seen to vary', async () => {
  const upSince = (since) => build(false, 'ping', () => ({ _meta: { up: Math.floor((Date.now() - since) / 1000) } }));
  const result = await diffed(await upSince(Date.now() - 500_000), await upSince(Date.now()));
  expect([places(result), result.couldNotTell]).toEqual([[], undefined]);
});

test('a new version number fails, and the fix names the option', async () => {
  const bump = (result) => ({ ...result, serverInfo: { ...result.serverInfo, version: 'next' } });
  const { findings } = await diffed(await build(), await build(false, 'initialize', bump));
  expect(findings).toMatchObject([{ fix: expect.stringContaining('--ignore result.serverInfo.version') }]);
});

test('instances that take turns behind the old URL are not taken for volatility', async () => {
  let turn = 0;
  const fleet = await mutant(await urlOf('H1'), {
    answer({ message }, { method, headers }) {
      if (method === 'tools/list' && headers['mcp-protocol-version'] === '2025-06-18')
        message.result.tools[0].description = ['Blue', 'Green'][turn++ % 2];
    },
  });
  await expect(diffed(fleet, await build())).rejects.toThrow(/back and forth/);
});

describe('--conformance', () => {
  /** Stands in for the official suite, which needs a newer Node, and writes its results as that does. */
  const suite = (newUrl) => `#!${process.execPath}
    const { mkdirSync, writeFileSync } = require('node:fs');
    const value = (option) => process.argv[process.argv.indexOf(option) + 1];
    const isNew = value('--url') === '${newUrl}';
    const folder = value('-o') + '/server-tools-' + new Date().toISOString().replace(/[:.]/g, '-');
    const checks = Object.entries({ fixture: false, steady: true, regressed: !isNew, mended: isNew });
    mkdirSync(folder);
    writeFileSync(folder + '/checks.json', JSON.stringify(checks.map(([id, ok]) => ({ id, status: ok ? 'SUCCESS' : 'FAILURE' }))));
    process.exit(1);`;

  test('lists the checks that flipped, and not those that fail on both', async () => {
    const [cwd, old, fresh] = [scratchFolder(), await build(), await build()];
    mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
    writeFileSync(join(cwd, 'node_modules/.bin/conformance'), suite(fresh), { mode: 0o755 });
    const { code, json } = await runCli(['diff', old, fresh, '--conformance', '--json'], { cwd });
    expect(code).toBe(1);
    expect(json().conformance).toEqual({
      checks: 8,
      broke: ['2025-11-25 tools: regressed', '2026-07-28 tools: regressed'],
      fixed: ['2025-11-25 tools: mended', '2026-07-28 tools: mended'],
    });
  });

  test('is untested where the suite is not installed', async () => {
    const url = await urlOf('H1');
    const { json } = await runCli(['diff', url, url, '--conformance', '--json'], {
      cwd: scratchFolder(),
      env: { PATH: '' },
    });
    expect(json().untested[0]).toEqual({ rule: 'diff/conformance', reason: expect.stringContaining('npm install') });
  });
});

describe('a named call', () => {
  const call = { tool: 'echo', arguments: { text: 'x' } };
  const called = async (old, fresh) => (await diff({ ...target(old), call }, { ...target(fresh), call })).result;
  const answering = async (answer) =>
    mutant(await urlOf('H1'), { request: (asked) => asked.method === 'tools/call' && answer(asked) });

  test('that cannot be compared is no pass', async () => {
    let calls = 0;
    const flaky = await failing(0, ({ method }) => method === 'tools/call' && calls++ % 2 === 0 && { status: 503 });
    expect((await called(flaky, await build())).couldNotTell).toMatch(/"tools\/call of echo" was not compared/);
  });

  test('that fails on both builds is no pass', async () => {
    const broken = () => build(false, 'tools/call', () => ({ content: [], isError: true }));
    expect((await called(await broken(), await broken())).couldNotTell).toMatch(/fails on both builds/);
  });

  test('that only the new build fails is a change, unless it asks for credentials', async () => {
    const broken = await answering((asked) => rpcError(asked, 200, -32603));
    expect((await called(await build(), broken)).findings[0]).toMatchObject({ rule: 'diff/legacy-lane' });
    await expect(called(await build(), await answering(() => ({ status: 401 })))).rejects.toThrow(/needs credentials/);
  });
});
