import { describe, expect, onTestFinished, test } from 'vitest';
import { generate } from '../../lab/compose/generate.ts';
import { startBalancer } from '../../lb/balancer.ts';
import { obstacleFor } from '../../lb/compile.ts';
import { BALANCERS } from '../../lb/kinds.ts';
import { routingOf, routingSchema } from '../../lb/routing.ts';
import { startSwitchboard } from '../../lb/switchboard.ts';
import { labFile } from '../lab/support.ts';
import { lacks } from '../support/tools.ts';
import { send, serve } from './support.ts';

async function instanceNamed(name, server = name, host = '127.0.0.1') {
  const { port, close } = await serve((_, outgoing) => outgoing.end(name));
  onTestFinished(close);
  return { name, server, url: `http://${host}:${port}/mcp` };
}

/** Each pool is asked for by its name in X-Pool, and has the one instance that is given for it. */
function deploymentOf(name, members, instances) {
  const names = Object.keys(members);
  const pools = Object.fromEntries(names.map((pool) => [pool, { servers: [members[pool]] }]));
  const routes = [...names.map((pool) => ({ header: 'X-Pool', equals: pool, pool })), { pool: names[0] }];
  return { name, routing: routingOf(routingSchema.parse({ pools, routes })), instances };
}

const POOLS = {
  'p.q': { r: 'a' },
  p: { 'q.r': 'b', 'q.r_2': 'c', q: 'c' },
  cases: { blue: 'a', Blue: 'b' },
  '127.0': { '0.1': 'b' },
  default: { constructor: 'a', if: 'b', 0: 'c' },
};

describe.each(BALANCERS)('%s', (kind) => {
  const isMissing = kind !== 'embedded' && lacks(kind);

  test.skipIf(isMissing)('keeps apart pools whose names run together', async () => {
    const instances = await Promise.all([instanceNamed('a'), instanceNamed('b'), instanceNamed('c', 'c', 'localhost')]);
    const deployments = Object.entries(POOLS).map(([name, members]) => deploymentOf(name, members, instances));
    const { urls, close } = await startBalancer(kind, deployments);
    onTestFinished(close);
    const answered = {};
    for (const [name, members] of Object.entries(POOLS)) {
      answered[name] = {};
      for (const pool of Object.keys(members))
        answered[name][pool] = (await send(urls.get(name), { headers: [['X-Pool', pool]] })).text;
    }
    expect(answered).toEqual(POOLS);
  });
});

describe.each(['embedded', 'haproxy'])('a cutover on %s', (kind) => {
  test.skipIf(kind === 'haproxy' && lacks(kind))(
    'keeps a build out of the pool of a replica that has its name',
    async () => {
      const old = await Promise.all(['shop-1', 'shop-2'].map((name) => instanceNamed(name, 'shop')));
      const cutover = { name: 'mcp', old, new: [await instanceNamed('shop-2-1', 'shop-2')] };
      const { url, close } = await startSwitchboard(kind, cutover);
      onTestFinished(close);
      const answered = new Set();
      for (let asked = 0; asked < 6; asked++) answered.add((await send(url)).text);
      expect([...answered].sort()).toEqual(['shop-1', 'shop-2']);
    },
  );
});

test("in Compose, no section has a rehearsal's name, another's, or a host's", () => {
  const { file, folder } = labFile(`
servers: { a: { builtin: dual }, b: { builtin: dual }, x.y: { builtin: dual } }
deployments:
  rehearsal-1: { pools: { old: { servers: [a] } }, routes: [{ pool: old }] }
  rehearsal-1_2.new: { servers: [b] }
  x: { pools: { y-1: { servers: [x.y] } }, routes: [{ pool: y-1 }] }
rehearsals: [{ old: a, new: b }]`);
  const { files } = generate(file, folder);
  const sections = files['lb/haproxy.cfg'].match(/(?<=^(front|back)end ).*/gm);
  expect([sections.length, new Set(sections).size]).toEqual([10, 10]);
  expect(files['lb/nginx.conf']).toContain('proxy_pass http://x.y-1:3000;');
  expect(files['lb/nginx.conf']).not.toContain('upstream x.y-1 ');
});

test.each([
  [{ header: 'X-Tier' }, { fault: 'double', header: 'x_tier' }],
  [{ header: 'Mcp_Session_Id' }, { fault: 'buffer-streams' }],
])('nginx says that it cannot tell "_" from "-" in a header: %j', (condition, fault) => {
  const written = { pools: { p: { servers: ['a'] } }, routes: [{ ...condition, pool: 'p' }, { pool: 'p' }] };
  const routing = routingOf(routingSchema.parse({ ...written, faults: [fault] }));
  const deployment = { name: 'd', routing, instances: [{ name: 'a', server: 'a', url: 'http://a:3000/mcp' }] };
  expect([obstacleFor('nginx', deployment), obstacleFor('haproxy', deployment)]).toEqual([
    expect.stringContaining('cannot tell'),
    undefined,
  ]);
});
