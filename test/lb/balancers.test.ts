import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { headerValues } from '../../core/headers.ts';
import { type Balancer, startBalancer } from '../../lb/balancer.ts';
import { BALANCERS } from '../../lb/kinds.ts';
import { reach } from '../../lb/reach.ts';
import { routingOf, routingSchema } from '../../lb/routing.ts';
import { lacks } from '../support/tools.ts';
import { mirror, open, send, serve } from './support.ts';

const AWKWARD = `a  'b' "c" \\1 %[src] #; {x}`;
const pools = { first: { servers: ['a'] }, second: { servers: ['b'] }, third: { servers: ['c'] } };
const faulty = (...faults) => ({ servers: ['a'], faults });
const WRITTEN = {
  turns: { servers: ['abc'] },
  hash: { servers: ['abc'], policy: 'hash' },
  sticky: { servers: ['abc'], policy: 'sticky' },
  'sticky-dropping': { servers: ['abc'], policy: 'sticky', faults: [{ fault: 'drop', header: 'Mcp-Session-Id' }] },
  routes: {
    pools,
    routes: [
      { era: 'modern', pool: 'second' },
      { header: 'X-Tier', equals: AWKWARD, pool: 'third' },
      { era: 'legacy', header: 'X-Canary', path: '/v.2', pool: 'second' },
      { pool: 'first' },
    ],
  },
  method: { pools, routes: [{ method: 'initialize', pool: 'second' }, { pool: 'first' }] },
  ...Object.fromEntries(
    ['request', 'reply'].map((direction) => [
      direction,
      faulty(
        { fault: 'drop', header: 'Mcp-Method', in: direction },
        { fault: 'double', header: 'MCP-Protocol-Version', in: direction },
        { fault: 'rewrite', header: 'Mcp-Name', to: AWKWARD, in: direction },
      ),
    ]),
  ),
  'drop-prefix': faulty({ fault: 'drop', header: 'Mcp-Param-*' }),
  'double-prefix': faulty({ fault: 'double', header: 'Mcp-Param-*' }),
  buffering: faulty({ fault: 'buffer-streams' }),
  cutting: faulty({ fault: 'cut-idle-streams', seconds: 1 }),
  replacing: faulty({ fault: 'replace-errors' }),
  'half-dead': { servers: ['dead', 'a'] },
  'by-name': { servers: ['named'] },
  remote: { servers: ['a', 'far'] },
};
const BEYOND = { embedded: [], haproxy: ['double-prefix'], nginx: ['method', 'drop-prefix', 'double-prefix'] };

let streams = [];
function behave(incoming, outgoing, body) {
  const { 'x-do': order, 'x-status': status = 200 } = incoming.headers;
  if (order === 'stream') {
    outgoing.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('data: first\n\n');
    return streams.push(outgoing);
  }
  if (order === 'sized') return outgoing.writeHead(200, { 'Content-Length': 2, Connection: 'keep-alive' }).end('{}');
  if (order === 'issue') outgoing.setHeader('Mcp-Session-Id', 'x'.repeat(200) + randomUUID());
  if (order === 'reflect') {
    for (const [name, value] of Object.entries(incoming.headers))
      if (name.startsWith('mcp-')) outgoing.setHeader(name, value);
  }
  outgoing.statusCode = Number(status);
  mirror(incoming, outgoing, body);
}

describe.each(BALANCERS)('%s', (kind) => {
  describe.skipIf(kind !== 'embedded' && lacks(kind))('balances', () => {
    let servers = [];
    let instances = [];
    let balancer: Balancer;
    const url = (name) => balancer.urls.get(name);
    const who = async (name, options) => (await send(url(name), options)).all('X-Lab-Instance').join();
    const several = async (count, ask) => {
      const answers = [];
      while (answers.length < count) answers.push(await ask());
      return answers;
    };
    // What a balancer cannot express is not a skipped test: the first test below holds it to saying so.
    const can = (name) => (BEYOND[kind].includes(name) ? () => {} : test);
    const stream = (name) => {
      streams = [];
      return open(url(name), { headers: [['X-Do', 'stream']] });
    };

    beforeAll(async () => {
      servers = await Promise.all([1, 2, 3, 4].map(() => serve(behave)));
      const gone = await serve(behave);
      await gone.close();
      instances = [
        ...['a', 'b', 'c'].map((name, at) => ({ name, server: 'abc', url: `${servers[at].origin}/mcp` })),
        { name: 'dead', server: 'dead', url: `${gone.origin}/mcp` },
        { name: 'named', server: 'named', url: `http://localhost:${servers[3].port}/mcp` },
        {
          name: 'far',
          server: 'far',
          url: `${servers[3].origin}/v2/rpc?key=k`,
          remote: { headers: [['Authorization', 'Bearer t']] },
        },
      ];
      const deployments = Object.entries(WRITTEN).map(([name, written]) => ({
        name,
        instances,
        routing: routingOf(routingSchema.parse(written)),
      }));
      balancer = await startBalancer(kind, deployments);
    });
    afterAll(() => Promise.all([balancer, ...servers].map((one) => one?.close())));

    test('says its version, and what it cannot express', () => {
      expect(balancer.version).toMatch(/^\d+\.\d+/);
      expect([...balancer.unsupported.keys()]).toEqual(BEYOND[kind]);
      for (const name of BEYOND[kind]) expect(url(name)).toBeUndefined();
    });

    test('passes a request on as it came', async () => {
      const headers = [
        ['Mcp-Param-a_b', '=?base64?w6k=?='],
        ['Mcp-Param-a.b', 'dot'],
        ['Mcp-Name', 'one'],
        ['Mcp-Name', 'two'],
      ];
      const body = JSON.stringify({ text: 'é'.repeat(1_000_000) });
      const arrived = (await send(`${url('turns')}?a=%2F`, { headers, body })).json();
      expect(arrived.url).toBe('/mcp?a=%2F');
      expect(arrived.body === body).toBe(true);
      expect(
        ['Mcp-Param-a_b', 'Mcp-Param-a.b', 'Mcp-Name', 'Host'].map((name) => headerValues(arrived.headers, name)),
      ).toEqual([['=?base64?w6k=?='], ['dot'], ['one', 'two'], [new URL(url('turns')).host]]);
    });

    test.each(['turns', 'hash', 'sticky'])('%s takes turns while there is no session', async (name) => {
      expect((await several(6, () => who(name))).sort()).toEqual(['a', 'a', 'b', 'b', 'c', 'c']);
    });

    test('a hash keeps one id on one instance, and spreads many', async () => {
      const ask = (id) => who('hash', { headers: [['Mcp-Session-Id', id]] });
      expect(new Set(await several(5, () => ask('same'))).size).toBe(1);
      let next = 0;
      expect(new Set(await several(30, () => ask(`id-${next++}`))).size).toBe(3);
    });

    test.each(['sticky', 'sticky-dropping'])('%s returns each session to its issuer', async (name) => {
      for (const opened of await several(3, () => send(url(name), { headers: [['X-Do', 'issue']] }))) {
        const headers = [['Mcp-Session-Id', opened.all('Mcp-Session-Id')[0]]];
        expect([...new Set(await several(4, () => who(name, { headers })))]).toEqual(opened.all('X-Lab-Instance'));
      }
    });

    test.each([
      ['/mcp', [], 'a'],
      ['/mcp', [['MCP-Protocol-Version', '2025-11-25']], 'a'],
      ['/mcp', [['mcp-protocol-version', '2026-07-28']], 'b'],
      [
        '/mcp',
        [
          ['MCP-Protocol-Version', '2099-01-01'],
          ['X-Tier', AWKWARD],
        ],
        'b',
      ],
      ['/mcp', [['X-Tier', AWKWARD]], 'c'],
      ['/mcp', [['X-Tier', `${AWKWARD}!`]], 'a'],
      ['/v.2/mcp', [['X-Canary', '1']], 'b'],
      ['/vx2/mcp', [['X-Canary', '1']], 'a'],
      ['/v.2/mcp', [], 'a'],
    ])('routes %s with %j to %s, as predicted', async (path, headers, expected) => {
      expect((await send(new URL(path, url('routes')), { headers })).all('X-Lab-Instance')).toEqual([expected]);
      const routing = routingOf(routingSchema.parse(WRITTEN.routes));
      expect(reach(routing, instances, { path, headers }).instances.map(({ name }) => name)).toEqual([expected]);
    });

    can('method')('routes on the method, and not on a look-alike among the parameters', async () => {
      expect(await who('method', { body: '{ "id": 1, "method" : "initialize" }' })).toBe('b');
      expect(await who('method', { body: '{"params":{"method":"initialize"},"method":"tools/call"}' })).toBe('a');
      expect(await who('method', { body: 'not JSON' })).toBe('a');
    });

    test.each(['request', 'reply'])('drops, doubles and rewrites headers in a %s, and invents none', async (name) => {
      const names = ['Mcp-Method', 'MCP-Protocol-Version', 'Mcp-Name', 'Mcp-Other'];
      async function seen(headers) {
        const reply = await send(url(name), { headers: [['X-Do', 'reflect'], ['X-Status', '400'], ...headers] });
        return names.map((one) => headerValues(name === 'reply' ? reply.headers : reply.json().headers, one));
      }
      expect(await seen(names.map((one) => [one, 'v, w']))).toEqual([[], ['v, w', 'v, w'], [AWKWARD], ['v, w']]);
      expect(await seen([])).toEqual([[], [], [], []]);
    });

    for (const [name, expected] of [
      ['drop-prefix', []],
      ['double-prefix', ['eu', 'eu']],
    ]) {
      can(name)(`${name} reaches every Mcp-Param header and no other`, async () => {
        const { headers } = (
          await send(url(name), {
            headers: [
              ['Mcp-Param-Region', 'eu'],
              ['Mcp-Name', 'n'],
            ],
          })
        ).json();
        expect([headerValues(headers, 'Mcp-Param-Region'), headerValues(headers, 'Mcp-Name')]).toEqual([
          expected,
          ['n'],
        ]);
      });
    }

    test.each(['turns', 'by-name'])('%s streams at once, and passes a hang-up on', async (name) => {
      const { sent, reply } = stream(name);
      expect(String(await once(await reply, 'data'))).toBe('data: first\n\n');
      sent.destroy();
      await once(streams[0], 'close');
    });

    test('a stream that breaks off is not passed off as complete', async () => {
      const reply = await stream('turns').reply;
      await once(reply, 'data');
      streams[0].destroy();
      await expect(reply.toArray()).rejects.toThrow('aborted');
    });

    test('buffering holds a stream back until it ends', async () => {
      let text = '';
      const ended = stream('buffering').reply.then((reply) =>
        once(
          reply.on('data', (part) => {
            text += part;
          }),
          'end',
        ),
      );
      await expect.poll(() => streams.length).toBe(1);
      await several(5, () => send(url('buffering')));
      expect(text).toBe('');
      streams[0].end('data: last\n\n');
      await ended;
      expect(text).toBe('data: first\n\ndata: last\n\n');
    });

    test('buffering fails no request on a connection that the server has finished with', async () => {
      const eight = Array.from({ length: 8 }, () =>
        several(20, () => send(url('buffering'), { headers: [['X-Do', 'sized']] })),
      );
      expect([...new Set((await Promise.all(eight)).flat().map(({ status }) => status))]).toEqual([200]);
    });

    test('cuts an idle stream', async () => {
      await expect((await stream('cutting').reply).toArray()).rejects.toThrow('aborted');
    });

    test('replaces an error body and keeps its status', async () => {
      const reply = await send(url('replacing'), { headers: [['X-Status', '404']] });
      expect([reply.status, reply.all('Content-Type'), reply.all('X-Lab-Instance')]).toEqual([
        404,
        ['text/html'],
        ['a'],
      ]);
      expect(reply.text).toMatch(/^<html>.*went wrong/);
      expect((await send(url('replacing'))).json().url).toBe('/mcp');
    });

    test('goes past an instance that refuses connections', async () => {
      expect(await several(4, () => who('half-dead'))).toEqual(['a', 'a', 'a', 'a']);
    });

    test('names an instance that has a host name', async () => {
      expect(await who('by-name')).toBe('named');
    });

    test('gives a remote instance its own path, Host and credentials, and its neighbour none', async () => {
      const seen = {};
      for (const reply of await several(2, () => send(url('remote')))) {
        const { url, headers } = reply.json();
        seen[reply.all('X-Lab-Instance')] = [
          url,
          ...headerValues(headers, 'Host'),
          ...headerValues(headers, 'Authorization'),
        ];
      }
      expect(seen).toEqual({
        a: ['/mcp', new URL(url('remote')).host],
        far: ['/v2/rpc?key=k', `127.0.0.1:${servers[3].port}`, 'Bearer t'],
      });
    });
  });
});
