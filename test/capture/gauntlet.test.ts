import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sdkWalker } from '../../clients/journey.ts';
import { ScriptedClient } from '../../clients/scripted.ts';
import { SDK_CLIENTS } from '../../clients/sdk/clients.ts';
import { gauntletSchema } from '../../core/results/gauntlet.ts';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';

const failures = (walks) =>
  walks.filter(({ verdict }) => verdict === 'fail').map(({ client, behaviour }) => `${client} ${behaviour}`);

async function runStage(lab: object, cwd = scratchFolder()) {
  writeFileSync(join(cwd, 'lab.yaml'), JSON.stringify({ servers: { one: { builtin: 'dual' } }, ...lab }));
  const { code, json } = await runCli(['run', '--lab', 'lab.yaml', '--stages', 'gauntlet', '--json'], { cwd });
  return { code, run: json() };
}

test('the built-in clients fail exactly where a known deviation says, and the controls are judged rightly', async () => {
  const { code, run } = await runStage({});
  const { walks } = run.gauntlet;
  const real = walks.filter(({ client }) => client.startsWith('sdk'));
  expect(failures(real)).toEqual([
    ...['sdk-2024-11-05', 'sdk-2025-03-26', 'sdk-2025-06-18', 'sdk-2025-11-25', 'sdk2-default'].map(
      (name) => `${name} session-ends`,
    ),
    ...['legacy-500', 'header-mismatch', 'session-ends', 'era-changes'].map((behaviour) => `sdk2-auto ${behaviour}`),
  ]);
  expect(walks.filter(({ verdict, asExpected }) => verdict === 'untested' || !asExpected)).toEqual([]);
  const verdictsOf = (name) => walks.filter(({ client }) => client === name).map(({ verdict }) => verdict);
  expect(verdictsOf('scripted-correct')).toEqual(Array(14).fill('pass'));
  expect(verdictsOf('scripted-faulty')).toEqual(Array(14).fill('fail'));
  expect(code).toBe(0);
});

test('a user’s own client fails the run, and so does a deviation that it does not show', async () => {
  const cwd = scratchFolder();
  const client = `
    const send = (message, more) => fetch(process.env.MCP_URL, { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', ...message }),
      headers: { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream', ...more } });
    const { headers } = await send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25' } });
    await send({ method: 'notifications/initialized' }, { 'MCP-Protocol-Version': '2025-11-25', 'Mcp-Session-Id': headers.get('Mcp-Session-Id') });`;
  writeFileSync(join(cwd, 'agent.mjs'), client);
  const entry = {
    id: 'gone',
    sdk: 'x',
    subjects: ['agent'],
    rule: 'client/no-fallback',
    seenIn: 'gauntlet',
    reason: 'r',
    spec: 'https://example.com',
    exchange: 'e',
  };
  writeFileSync(join(cwd, 'known.yaml'), JSON.stringify({ deviations: [entry] }));
  const clients = { agent: { command: `"${process.execPath}" agent.mjs`, era: 'legacy' } };
  const { code, run } = await runStage({ clients, builtinClients: [], deviations: 'known.yaml' }, cwd);
  expect(run.findings.map(({ rule }) => rule)).toEqual(['client/version-header-stale', 'client/went-on-unsupported']);
  expect(run.deviations.find(({ id }) => id === 'gone').status).toBe('stale');
  expect(readFileSync(join(cwd, 'results/latest/traces/gauntlet/agent/counter-offer.har'), 'utf8')).toContain(
    '2025-06-18',
  );
  expect(code).toBe(1);
});

async function served(visit, args = []) {
  const gauntlet = startCli(['gauntlet', '--json', ...args]);
  onTestFinished(() => void gauntlet.child.kill('SIGKILL'));
  const [configuration] = await gauntlet.untilOutput(/\{ "mcpServers"[\s\S]*\} \}/);
  for (const [id, { url }] of Object.entries(JSON.parse(configuration).mcpServers)) await visit(url, id);
  gauntlet.child.kill('SIGINT');
  const { code, json } = await gauntlet.done;
  return { code, ...gauntletSchema.parse(json()) };
}

test('a host of which nothing is declared gets the same verdicts from the served gauntlet', async () => {
  const walker = sdkWalker(SDK_CLIENTS.find(({ name }) => name === 'sdk2-auto'));
  const { code, walks } = await served((url) =>
    walker.walk(url, { kind: 'catalogue', token: 't', features: ['prompt', 'resource'] }),
  );
  expect(failures(walks)).toEqual(
    ['legacy-500', 'header-mismatch', 'session-ends', 'era-changes'].map((id) => `host ${id}`),
  );
  expect(walks.filter(({ verdict }) => verdict === 'pass')).toHaveLength(10);
  expect(code).toBe(1);
});

test('a host that stops at a counter-offer is blamed only if it is said to support it', async () => {
  const visit = (url, id) =>
    id === 'counter-offer' && new ScriptedClient(url, 'refuses-any-offer', new AbortController().signal).walk();
  expect(await served(visit)).toMatchObject({ code: 3, findings: [] });
  const { code, findings } = await served(visit, ['--client-versions', '2025-06-18,2025-11-25,2026-07-28']);
  expect([code, findings.map(({ rule }) => rule)]).toEqual([1, ['client/refused-counter-offer']]);
});
