import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Redactor } from '../../core/capture/redact.ts';
import { decodeExchange } from '../../core/decode.ts';
import { handoverSectionSchema } from '../../core/results/handover.ts';
import { failureToList } from '../../lab/handover/conversation.ts';
import { largestSets } from '../../lab/handover/pools.ts';
import { handoverTable } from '../../lab/handover/table.ts';
import { freePort } from '../../system/ports.ts';
import { type Fleet, startFleet } from '../support/load.ts';
import { exchange, modern } from '../support/traces.ts';

describe('the handover table', () => {
  let fleet: Fleet;
  let table: Awaited<ReturnType<typeof handoverTable>>;
  beforeAll(async () => {
    fleet = await startFleet([
      ['legacy-1', 'legacy-2025-11-25'],
      ['legacy-2', 'legacy-2025-11-25'],
      ['dual-1', 'dual'],
      ['dual-2', 'dual'],
      ['modern-1', 'modern'],
    ]);
    const at = (url: string) => ({ url, headers: [], call: { tool: 'echo', arguments: { region: 'Zürich' } } });
    const twinOf = (name: string) => async () => ({ target: at(fleet.urlOf(`${name}-2`)), release: async () => {} });
    const builds = [
      ...['legacy', 'dual'].map((name) => ({ name, target: at(fleet.urlOf(`${name}-1`)), twin: twinOf(name) })),
      { name: 'modern', target: at(fleet.urlOf('modern-1')), twin: async () => 'It has one replica.' },
      { name: 'down', target: at(`http://127.0.0.1:${await freePort()}/mcp`), twin: async () => 'It has one replica.' },
    ];
    table = await handoverTable(builds, { redactor: new Redactor() });
  });
  afterAll(() => fleet.stop());

  const grid = (client: string) =>
    table.builds.map((from) =>
      table.handovers
        .filter((one) => one.client === client && one.from === from)
        .map(({ outcome }) => outcome)
        .join(' '),
    );
  const UNTOLD = 'not-run not-run not-run not-run';
  const CLOSED = 'cannot-open cannot-open cannot-open cannot-open';

  test('has every ordered pair for every era of client, and never takes silence for an answer', () => {
    expect(handoverSectionSchema.parse(table)).toEqual(table);
    expect(grid('legacy')).toEqual(['breaks holds breaks not-run', 'breaks holds breaks not-run', CLOSED, UNTOLD]);
    expect(grid('dual')).toEqual([
      'breaks holds breaks not-run',
      'breaks holds holds not-run',
      'breaks holds not-run not-run',
      UNTOLD,
    ]);
    expect(grid('modern')).toEqual([CLOSED, 'breaks holds holds not-run', 'breaks holds not-run not-run', UNTOLD]);
  });

  test('shows the opening and the first request that failed, with the session id redacted', () => {
    const { evidence } = table.handovers.find(({ client, from, to }) =>
      [client, from, to].every((name) => name === 'legacy'),
    );
    const [opening, failure, ...more] = table.exchanges[evidence];
    expect([opening.instance, failure.instance, failure.reply.status, more]).toEqual(['legacy-1', 'legacy-2', 404, []]);
    expect(failure.request.headers).toContainEqual(['Mcp-Session-Id', expect.stringMatching(/^session-alias/)]);
  });

  test('lets builds share a pool only if both directions hold', () => {
    expect(table.pools).toEqual([
      { client: 'legacy', shared: [['dual']], sticky: ['legacy'] },
      { client: 'dual', shared: [['dual', 'modern']], sticky: ['legacy'] },
      { client: 'modern', shared: [['dual', 'modern']], sticky: [] },
      { client: 'all', shared: [['dual']], sticky: ['legacy'] },
    ]);
  });
});

test('a handover breaks when the second build lacks a tool that the first listed', () => {
  const listing = (names: string[], more = {}) =>
    decodeExchange(exchange(modern('tools/list'), { result: { tools: names.map((name) => ({ name })), ...more } }));
  expect(failureToList(listing(['a', 'b']), listing(['a']))?.reason).toBe('tools/list lacks b');
  expect(failureToList(listing(['a']), listing(['b', 'a']))).toBeUndefined();
  expect(failureToList(listing(['a', 'b']), listing(['a'], { nextCursor: '2' }))).toBeUndefined();
});

test('the largest sets are exactly those that trying every subset finds', async () => {
  const builds = [...'abcdef'];
  const pairs = builds.flatMap((one, at) => builds.slice(at + 1).map((other) => one + other));
  const subsets = Array.from({ length: 63 }, (_, bits) => builds.filter((_, at) => ((bits + 1) >> at) & 1));
  await fc.assert(
    fc.property(fc.subarray(pairs), (agreeing) => {
      const agree = (one, other) => agreeing.includes(one + other) || agreeing.includes(other + one);
      const largest = subsets.filter((set) =>
        builds.every(
          (build) => set.includes(build) === set.every((member) => member === build || agree(member, build)),
        ),
      );
      expect(largestSets(builds, agree).map(String).sort()).toEqual(largest.map(String).sort());
    }),
    { seed: 1, numRuns: 60 },
  );
});
