import { expect, test } from 'vitest';
import { predict } from '../../lab/matrix/predict.ts';
import { versionsFor } from '../../lab/matrix/profile.ts';
import { routingOf, routingSchema } from '../../lb/routing.ts';

const profile = (era, more = {}) => ({
  era,
  versions: versionsFor(era),
  transport: 'streamable-http',
  features: {},
  ...more,
});

const SERVERS = {
  L: profile('legacy', { sessions: true }),
  D: profile('dual'),
  H: profile('dual', { sessions: true }),
  M: profile('modern'),
  probed: profile('legacy', { sessions: true, isProbed: true }),
  newest: profile('legacy', { versions: ['2025-11-25'] }),
};

function predicted(client, written, calls = true) {
  const routing = routingOf(routingSchema.parse(written));
  const members = Object.entries(SERVERS).flatMap(([server, profile]) =>
    [1, 2].map((number) => ({ name: `${server}-${number}`, server, profile })),
  );
  const named = Object.values(routing.pools).flatMap(({ servers }) => servers);
  const used = members.filter(({ name, server }) => named.includes(name) || named.includes(server));
  const { expected } = predict(client, { routing, members: used, calls });
  return expected.outcomes.join(' or ');
}

const LOSSY = 'intermittent or broken';
const byEra = (modern, legacy) => ({
  pools: { modern: { servers: modern }, legacy: { servers: legacy, policy: 'sticky' } },
  routes: [{ era: 'modern', pool: 'modern' }, { pool: 'legacy' }],
});
const dropping = (header) => ({ servers: ['H-1'], faults: [{ fault: 'drop', header }] });

test.each([
  [{ servers: ['L'], policy: 'round-robin' }, LOSSY, LOSSY, 'refused'],
  [{ servers: ['L'], policy: 'hash' }, LOSSY, LOSSY, 'refused'],
  [{ servers: ['L'], policy: 'sticky' }, 'works', 'works', 'refused'],
  [{ servers: ['H'], policy: 'sticky' }, 'works', 'works', 'works'],
  [{ servers: ['D', 'M'] }, LOSSY, 'works', 'works'],
  [{ servers: ['L', 'H'], policy: 'sticky' }, 'works', LOSSY, LOSSY],
  [{ servers: ['probed'] }, `works or ${LOSSY}`, `works or ${LOSSY}`, 'refused'],
  [byEra(['D', 'M'], ['L']), 'works', 'works', 'works'],
  [byEra(['D', 'M'], ['L', 'D']), LOSSY, 'works', 'works'],
  [byEra(['L'], ['H']), 'works', 'degraded', 'refused'],
  [dropping('Mcp-Name'), 'works', 'broken', 'broken'],
  [dropping('Mcp-Session-Id'), 'broken', 'works', 'works'],
  [{ servers: ['D'], faults: [{ fault: 'buffer-streams' }] }, '', '', ''],
])('%j: legacy %s, dual-era %s, modern %s', (routing, ...outcomes) => {
  expect(['legacy', 'dual', 'modern'].map((era) => predicted(profile(era), routing))).toEqual(outcomes);
});

test('a handshake that is routed away from its own session never succeeds', () => {
  const pools = { opening: { servers: ['L-1'] }, rest: { servers: ['L-2'] } };
  const routes = [{ method: 'initialize', pool: 'opening' }, { pool: 'rest' }];
  expect(predicted(profile('legacy'), { pools, routes })).toBe('broken');
});

test('a counter-offer that the client does not speak is a refusal', () => {
  expect(predicted(profile('legacy', { versions: ['2025-03-26'] }), { servers: ['newest'] })).toBe('refused');
});

test('a dropped Mcp-Name harms no journey that calls no tool', () => {
  expect(predicted(profile('modern'), dropping('Mcp-Name'), false)).toBe('works');
});
