import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { expecting } from '../../lab/load/stage.ts';
import { brokenThresholds, type Fleet, measured, rulesOf, startFleet } from '../support/load.ts';
import { lacks } from '../support/tools.ts';

const ERA_AWARE = {
  pools: { modern: { servers: ['dual', 'modern'] }, legacy: { servers: ['legacy'], policy: 'sticky' } },
  routes: [{ era: 'modern', pool: 'modern' }, { pool: 'legacy' }],
};
const ROUND_ROBIN = { servers: ['legacy', 'dual', 'modern'] };

describe.skipIf(lacks('k6'))('scenarios against fleets', () => {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-lab-test-'));
  const shared = { STATE_KEY: 'one key', CHANGE_BUS: join(folder, 'bus') };
  let fleet: Fleet;
  beforeAll(async () => {
    fleet = await startFleet([
      ['legacy-1', 'legacy-2025-11-25'],
      ['legacy-2', 'legacy-2025-11-25'],
      ['dual-1', 'dual', shared],
      ['dual-2', 'dual', shared],
      ['modern-1', 'modern'],
      ['half-1', 'half-migrated'],
    ]);
  });
  afterAll(async () => {
    await fleet.stop();
    rmSync(folder, { recursive: true });
  });

  // `npm run bench -- era-routing` does the same with over 20,000 requests.
  describe.each(['embedded', 'haproxy', 'nginx'] as const)('behind %s', (kind) => {
    test.skipIf(kind !== 'embedded' && lacks(kind))('routing by era loses nothing, and round-robin fails', async () => {
      const aware = await fleet.behind(ERA_AWARE, (url) => measured('mixed', url, { journeys: 30 }), kind);
      expect(aware).toMatchObject({ passed: true, findings: [], failed: { count: 0, of: 10 * 6 + 20 * 5 } });
      expect(Object.keys(aware.instances)).toEqual(['dual-1', 'dual-2', 'legacy-1', 'legacy-2', 'modern-1']);

      const blind = await fleet.behind(ROUND_ROBIN, (url) => measured('mixed', url, { journeys: 30 }), kind);
      expect(brokenThresholds(blind)).toContain('mcp_request_failed rate==0');
      expect(rulesOf(blind)).toContain('fleet/mixed-eras');
      expect(blind.findings.map(({ blame }) => blame)).toEqual(blind.findings.map(() => 'fleet'));
      expect(blind.findings.map(({ actual }) => actual).join()).not.toContain('interval');
      expect(blind.latency.samples).toBe(blind.failed.of - blind.failed.count);
    });
  });

  test('a handshake counts its round trips, and the version that it ends on', async () => {
    const summary = async (name: string) =>
      (await measured('handshake', fleet.urlOf(name))).clients.map(({ era, roundTrips, versions }) => [
        era,
        roundTrips,
        versions,
      ]);
    expect(await summary('legacy-1')).toEqual([
      ['legacy', 3, { '2025-11-25': 12 }],
      ['dual', 4, { '2025-11-25': 12 }],
    ]);
    expect(await summary('dual-1')).toEqual([
      ['legacy', 3, { '2025-11-25': 8 }],
      ['dual', 2, { '2026-07-28': 8 }],
      ['modern', 2, { '2026-07-28': 8 }],
    ]);
  });

  test('a 200 whose body a client cannot use is a failure, and the server is blamed', async () => {
    const measurement = await measured('handshake', fleet.urlOf('half-1'));
    expect(measurement.failures).toEqual({ 'no-result-type': 16 });
    expect(rulesOf(measurement)).toContain('modern/result-type');
  });

  test('sessions are kept by stickiness and lost at the first hop without it', async () => {
    const run = (policy: string) =>
      fleet.behind({ servers: ['legacy'], policy }, (url) => measured('affinity', url, { journeys: 6, vus: 1 }));
    const sticky = await run('sticky');
    expect(sticky).toMatchObject({
      passed: true,
      sessions: { lost: { count: 0, of: 6 }, opened: { 'legacy-1': 3, 'legacy-2': 3 } },
    });
    const blind = await run('round-robin');
    expect(blind.sessions).toMatchObject({ lost: { count: 6, of: 6 }, lostAtHop: [{ hop: 1, count: 6 }] });
    expect(blind).toMatchObject({ failures: { 'session-lost': 60 }, notes: [] });
    expect(rulesOf(blind)).toEqual(['fleet/session-affinity']);

    expect(expecting(blind, ['fleet/session-affinity'])).toMatchObject([{ role: 'faulty', asExpected: true }, []]);
    expect(expecting(blind, undefined)).toMatchObject([{ asExpected: false }, [{ rule: 'fleet/session-affinity' }]]);
    expect(expecting(sticky, ['fleet/session-affinity'])).toMatchObject([
      { asExpected: false },
      [{ rule: 'load/control-passed' }],
    ]);
  });

  test('state crosses replicas that share it, and only those', async () => {
    const run = (servers: string[]) => fleet.behind({ servers }, (url) => measured('state', url, { journeys: 40 }));
    const shares = ({ state }) =>
      state.map(({ check, replica, worked }) => `${check} ${replica} ${worked.count / worked.of}`);
    const together = await run(['dual']);
    expect(shares(together)).toEqual([
      'request-state same 1',
      'request-state other 1',
      'change-notifications same 1',
      'change-notifications other 1',
    ]);
    expect(together).toMatchObject({ passed: true, findings: [] });
    const apart = await run(['dual-1', 'modern']);
    expect(shares(apart)).toEqual([
      'request-state same 1',
      'request-state other 0',
      'change-notifications same 1',
      'change-notifications other 0',
    ]);
    expect(rulesOf(apart).sort()).toEqual(['fleet/change-notifications', 'fleet/request-state']);
  });
});
