import { describe, expect, test } from 'vitest';
import { takeCensus } from '../../clients/probe/census.ts';
import { openHttpWire } from '../../clients/wire/http.ts';
import { censusOf, DEFAULT_SAMPLES } from '../../core/census/census.ts';
import { decodeTrace } from '../../core/decode.ts';
import { judge } from '../../core/judge.ts';
import { FLEET_RULES } from '../../core/rules/fleet/index.ts';
import { sessions } from '../../core/views.ts';
import { probed, sharedServers } from '../support/fleets.ts';
import { type Mutation, mutant, rpcError } from '../support/mutant.ts';

const { urlOf, balanced } = sharedServers();
const SOME = { samples: 15 };

const byEra = (modern, legacy) => ({
  pools: { modern: { servers: modern }, legacy: { servers: legacy, policy: 'sticky' } },
  routes: [{ era: 'modern', pool: 'modern' }, { pool: 'legacy' }],
});

/** One request in every `period` gets the mutation, as it would from round-robin over that many instances. */
async function oneIn(period: number, server: string, odd: Mutation) {
  const chosen = new WeakSet();
  let turn = 0;
  return mutant(await urlOf(server), {
    request: (asked, response) => ++turn % period === 0 && chosen.add(asked) && odd.request?.(asked, response),
    answer: (answer, asked) => chosen.has(asked) && odd.answer?.(answer, asked),
  });
}

const editing = (method, edit): Mutation => ({
  answer: ({ message }, asked) => void (asked.method === method && message?.result && edit(message.result)),
});

describe.each([
  ['name themselves', async (url) => url],
  ['are anonymous', (url) => mutant(url)],
])('with instances that %s', (_, front) => {
  test.each([
    ['era-aware routing', byEra(['D1', 'M1'], ['L1', 'L2']), 'dual'],
    ['a sticky pair', { servers: ['L1', 'L2'], policy: 'sticky' }, 'legacy'],
    ['a dual-era pair', { servers: ['D1', 'D2'] }, 'dual'],
  ])('%s is clean', async (_, routing, era) => {
    const result = await probed(await front(await balanced(routing)), SOME);
    expect(result).toMatchObject({ era, rules: [], couldNotTell: undefined });
    expect(result.census.lanes.map(({ kinds }) => kinds.length)).toEqual([1, 1]);
  });

  test.each([
    ['round-robin over sessions', { servers: ['L1', 'L2'] }, 'legacy', ['session-affinity']],
    ['round-robin over three', { servers: ['L1', 'L2', 'L3'] }, 'legacy', ['session-affinity']],
    ['a hash of the session id', { servers: ['L1', 'L2'], policy: 'hash' }, 'legacy', ['session-affinity']],
    ['legacy beside dual-era', { servers: ['L1', 'D1'] }, 'mixed', ['mixed-eras']],
    ['modern-only beside dual-era', { servers: ['D1', 'D2', 'M1'] }, 'mixed', ['mixed-eras']],
    ['legacy beside modern-only', { servers: ['L1', 'M1'], policy: 'sticky' }, 'mixed', ['mixed-eras']],
    ['every era', { servers: ['L1', 'L2', 'D1', 'D2', 'M1'] }, 'mixed', ['session-affinity', 'mixed-eras']],
    ['two legacy releases', { servers: ['L1', 'O1'], policy: 'sticky' }, 'legacy', ['mixed-versions']],
    ['stateless beside sessions', byEra(['D1'], ['L1', 'D1']), 'dual', ['mixed-sessions']],
  ])('%s is blamed on the fleet alone, and no session is left', async (_, routing, era, rules) => {
    const result = await probed(await front(await balanced(routing)), SOME);
    expect(result).toMatchObject({ era, rules: rules.map((rule) => `fleet/${rule}`) });
    const left = [...sessions(decodeTrace(result.trace)).values()].filter(({ opened, ended }) => opened && !ended);
    if (routing.policy !== 'hash') expect(left).toEqual([]);
  });
});

test('one legacy instance in ten is reported with its share and the clients that it breaks', async () => {
  const upstream = await urlOf('L1');
  const { census, rules } = await probed(
    await oneIn(10, 'D1', { request: (asked) => void Object.assign(asked, { upstream }) }),
  );
  expect(rules).toEqual(['fleet/mixed-eras']);
  const { kinds, couldMiss } = census.lanes.find(({ lane }) => lane === 'modern');
  expect(kinds[1]).toMatchObject({ behaviour: 'is legacy-only', breaks: ['dual', 'modern'] });
  expect(kinds[1].interval[0]).toBeLessThan(0.1);
  expect(kinds[1].interval[1]).toBeGreaterThan(0.1);
  expect(couldMiss).toBeLessThan(0.1);
});

test('the default sample misses a tenth of the traffic less than once in 100', () => {
  expect(0.9 ** DEFAULT_SAMPLES).toBeLessThan(0.01);
});

test.each([2, 3, 4, 5, 6, 10, 15])('round-robin over %i instances hides none on either lane', async (size) => {
  const upstream = await urlOf('M1');
  const odd: Mutation = {
    request: (asked) => (asked.isModern ? rpcError(asked, 400, -32000) : void Object.assign(asked, { upstream })),
  };
  const wire = openHttpWire({ url: await oneIn(size, 'D1', odd), headers: [] });
  await takeCensus(wire, 15).finally(() => wire.close());
  expect(censusOf(decodeTrace(wire.trace)).lanes.map(({ kinds }) => kinds.length)).toEqual([2, 2]);
});

test.each([
  ['a tool', editing('tools/list', ({ tools }) => tools.shift()), /lacks echo\(/],
  ['a parameter', editing('tools/list', ({ tools }) => delete tools[0].inputSchema.properties.token), /adds echo\(/],
  ['a capability', editing('server/discover', ({ capabilities }) => delete capabilities.prompts), /lacks prompts/],
])('an instance that lacks %s is a hazard, with the difference', async (_, mutation, difference) => {
  const { faults } = await probed(await oneIn(10, 'D1', mutation), { samples: 30 });
  expect(faults).toMatchObject([{ rule: 'fleet/mixed-features', actual: expect.stringMatching(difference) }]);
});

test('an instance that only fails is blamed on the fleet', async () => {
  const url = await oneIn(5, 'D1', { request: () => ({ status: 500, body: 'Internal Server Error' }) });
  expect((await probed(url, SOME)).rules).toEqual(['fleet/failing-instance']);
});

test('names, wording and order that differ between instances are no finding', async () => {
  const url = await oneIn(2, 'D1', {
    answer({ message }) {
      const { result } = message ?? {};
      if (result?.serverInfo)
        Object.assign(result, { serverInfo: { name: 'other', version: '9' }, instructions: 'Hi' });
      for (const tool of result?.tools?.reverse() ?? []) tool.description = 'On another host';
    },
  });
  const { findings, passed } = await probed(url, SOME);
  expect(findings.filter(({ blame }) => blame === 'fleet')).toEqual([]);
  expect(passed).toContain('fleet/mixed-features');
});

test('sessions that expire are not taken for lost affinity', async () => {
  const uses = new Map();
  const url = await mutant(await urlOf('L1'), {
    request(asked) {
      const id = asked.headers['mcp-session-id'];
      uses.set(id, (uses.get(id) ?? 0) + 1);
      return id && uses.get(id) > 1 && rpcError(asked, 404, -32001, 'Session not found');
    },
  });
  const wire = openHttpWire({ url, headers: [] });
  await takeCensus(wire, 15).finally(() => wire.close());
  expect(judge(decodeTrace(wire.trace), FLEET_RULES)).toMatchObject({
    findings: [],
    untested: expect.arrayContaining([{ rule: 'fleet/session-affinity', reason: expect.stringContaining('expiry') }]),
  });
});
