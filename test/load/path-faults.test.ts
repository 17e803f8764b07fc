import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { brokenThresholds, type Fleet, measured, rulesOf, startFleet } from '../support/load.ts';
import { lacks } from '../support/tools.ts';

const REWRITTEN_TO = {
  'MCP-Protocol-Version': '2025-06-18',
  'Mcp-Method': 'ping',
  'Mcp-Name': 'other',
  'Mcp-Param-*': 'other',
  'Mcp-Session-Id': 'other',
};
const FATES = { drop: 'dropped', double: 'doubled', rewrite: 'rewritten' };

const faultsOn = (header: string, direction: string) =>
  Object.keys(FATES).map((fault) => ({
    fault,
    header,
    in: direction,
    ...(fault === 'rewrite' && { to: REWRITTEN_TO[header] }),
  }));

/** Makes the lab's server look like anyone else's. */
const SILENT = ['X-Lab-Arrived', 'X-Lab-Instance'].map((header) => ({ fault: 'drop', header, in: 'reply' }));

describe.skipIf(lacks('k6')).concurrent('the headers scenario', () => {
  let fleet: Fleet;
  beforeAll(async () => {
    fleet = await startFleet([['both-1', 'dual-sessions']]);
  });
  afterAll(() => fleet.stop());

  const through = (faults: object[], more = {}) =>
    fleet.behind({ servers: ['both'], faults }, (url) => measured('headers', url, { journeys: 4, ...more }));

  test('a path without faults trips nothing, and every header is reported intact', async () => {
    const measurement = await through([]);
    expect(measurement).toMatchObject({ passed: true, findings: [], failed: { count: 0 } });
    expect(measurement.headers.filter(({ sent, intact, basis }) => intact < sent || basis !== 'reported')).toEqual([]);
    expect(measurement.headers.map(({ route, header }) => `${route} ${header}`).sort()).toEqual([
      'legacy MCP-Protocol-Version',
      'legacy Mcp-Session-Id',
      'legacy _meta.traceparent',
      'modern MCP-Protocol-Version',
      'modern Mcp-Method',
      'modern Mcp-Name',
      'modern Mcp-Name (Base64)',
      'modern Mcp-Param-Region',
      'modern Mcp-Param-Region (Base64)',
      'modern _meta.traceparent',
    ]);
  });

  test.each(Object.keys(REWRITTEN_TO).flatMap((header) => faultsOn(header, 'request')))(
    '$fault $header on the way in',
    async (fault) => {
      const measurement = await through([fault]);
      expect(rulesOf(measurement)).toEqual(['path/request-header']);
      expect(measurement.findings[0]).toMatchObject({
        blame: 'path',
        evidence: expect.arrayContaining([expect.anything()]),
      });
      expect(brokenThresholds(measurement)).toContain('mcp_request_failed rate==0');
      const altered = measurement.headers.filter((row) => Object.keys(row.altered).length > 0);
      expect(altered).not.toEqual([]);
      for (const row of altered) {
        expect(row.header).toContain(fault.header.replace('*', ''));
        expect(row.altered).toEqual({ [FATES[fault.fault]]: row.sent });
      }
    },
  );

  test.each([
    ...faultsOn('Mcp-Session-Id', 'reply').map((fault) => ['path/reply-header', fault] as const),
    ['path/buffered-stream', { fault: 'buffer-streams' }],
    ['path/replaced-error', { fault: 'replace-errors' }],
    ['path/idle-stream-cut', { fault: 'cut-idle-streams', seconds: 2 }],
  ])('%s is tripped by %j', async (rule, fault) => {
    const measurement = await through([fault], fault.fault === 'cut-idle-streams' ? { seconds: 30 } : {});
    expect(rulesOf(measurement)).toEqual([rule]);
    expect(brokenThresholds(measurement)).toContain('mcp_request_failed rate==0');
  });

  test('where the server does not say what arrived, it is inferred and said to be', async () => {
    const { headers, notes, passed } = await through(SILENT, { calls: undefined });
    expect(passed).toBe(true);
    expect(notes.join()).toMatch(/inferred.*No tool was named/);
    expect(headers.filter(({ basis }) => basis !== 'inferred')).toEqual([]);
    const unproven = headers.filter(({ sent, intact }) => intact < sent).map(({ header }) => header);
    expect(unproven).toEqual(['_meta.traceparent', '_meta.traceparent']);
  });

  test('a dropped header is inferred from the refusal', async () => {
    const measurement = await through([...SILENT, { fault: 'drop', header: 'Mcp-Name' }], { calls: undefined });
    expect(rulesOf(measurement)).toEqual(['path/request-header']);
    expect(measurement.headers.find(({ header }) => header === 'Mcp-Name')).toMatchObject({
      intact: 0,
      altered: { refused: 2 },
    });
  });

  test('a header that the server would not miss is unknown, not intact', async () => {
    const { headers } = await through([...SILENT, { fault: 'drop', header: 'MCP-Protocol-Version' }], {
      clients: ['legacy'],
    });
    expect(headers.find(({ header }) => header === 'MCP-Protocol-Version')).toMatchObject({ intact: 0, altered: {} });
  });
});
