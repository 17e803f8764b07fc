import { afterAll, beforeAll, expect, test } from 'vitest';
import { CouldNotTell, explain, probe, type RunningLab, startLab, UsageError } from '../../api/index.ts';
import { accepts, freePort } from '../../system/ports.ts';
import { serverCommand } from '../support/servers.ts';

let lab: RunningLab;
beforeAll(async () => {
  lab = await startLab({ deployments: ['dual-pair', 'half-migrated'] });
});
afterAll(() => lab.stop());

const faultsOf = ({ findings }) => findings.filter(({ level }) => level !== 'advice').map(({ rule }) => rule);

test('a healthy fleet has no fault, and a half-migrated server has', async () => {
  const healthy = await probe(lab.url('dual-pair'), { call: { tool: 'echo', arguments: { text: 'hello' } } });
  expect([healthy.era, faultsOf(healthy)]).toEqual(['dual', []]);
  expect(faultsOf(await probe(new URL(lab.url('half-migrated'))))).toContain('modern/result-type');
});

test('it probes a stdio command', async () => {
  const [command, ...args] = serverCommand('legacy-2025-11-25');
  expect((await probe({ command, args: [...args, '--stdio'] })).era).toBe('legacy');
  await expect(probe({ command }, { headers: { 'X-Key': 'unsent' } })).rejects.toThrow('takes no headers');
});

test('a server that is down rejects, so that it cannot pass for having no findings', async () => {
  await expect(probe(`http://127.0.0.1:${await freePort()}/mcp`)).rejects.toThrow(CouldNotTell);
});

test.each([{ samples: Number.NaN }, { samples: 0 }, { samples: 2001 }, { timeoutMs: Number.POSITIVE_INFINITY }])(
  'it refuses %o, which would pass a fleet unsampled or call a server silent',
  async (options) => {
    await expect(probe(lab.url('dual-pair'), options)).rejects.toMatchObject({ name: 'UsageError' });
  },
);

test('a header stays out of the result', async () => {
  const result = await probe(lab.url('half-migrated'), { headers: { 'X-Key': 'planted-4f1c9a7e' } });
  expect(JSON.stringify(result)).toContain('X-Key');
  expect(JSON.stringify(result)).not.toContain('planted-4f1c9a7e');
});

test('a deployment that is not declared, or not started, is named with those that are', async () => {
  await expect(startLab({ deployments: ['dula'] })).rejects.toThrow(UsageError);
  expect(() => lab.url('modern')).toThrow('There are: dual-pair, half-migrated.');
});

test('stopping a lab closes its ports', async () => {
  const other = await startLab({ deployments: ['modern'] });
  const port = Number(new URL(other.url('modern')).port);
  expect(await accepts(port)).toBe(true);
  await other.stop();
  expect(await accepts(port)).toBe(false);
});

test('explain diagnoses a log, and refuses text that is no capture', () => {
  const log = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {} } },
    { id: 1, result: { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'shop', version: '1' } } },
  ].map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }));
  expect(explain(log.join('\n')).conversations).toMatchObject([{ proposed: '2025-11-25', selected: '2025-06-18' }]);
  expect(() => explain(log.join('\n'), { clientVersions: ['latest'] })).toThrow('clientVersions takes versions');
  expect(() => explain('a shopping list')).toThrow(UsageError);
});
