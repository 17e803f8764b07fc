import { once } from 'node:events';
import { createServer as createTcpServer } from 'node:net';
import { brotliCompressSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { headerValues } from '../../core/headers.ts';
import { startTap } from '../../lb/tap.ts';
import { listen } from '../../system/ports.ts';
import { MOST_RECORDED_BYTES } from '../../system/recording.ts';
import { mirror, open, send, serve } from './support.ts';

async function tapTo(url, { headers = [], ...options } = {}) {
  const ended = [];
  const tap = await startTap({ url, headers }, { onEnd: (exchange) => ended.push(exchange), ...options });
  onTestFinished(tap.close);
  const untilEnded = (count = 1) => expect.poll(() => ended.length, { timeout: 60_000, interval: 5 }).toBe(count);
  return { ...tap, ended, untilEnded };
}

async function tapped(handler, { url = (origin) => `${origin}/mcp`, ...options } = {}) {
  const server = await serve(handler);
  onTestFinished(server.close);
  return { ...(await tapTo(url(server.origin), options)), origin: server.origin };
}

const SSE = { 'Content-Type': 'text/event-stream' };

test('records raw lines, both bodies, and what the lab headers say', async () => {
  const arrived = encodeURIComponent('[["mcp-name","a"]]');
  const lines = ['X-Twice', '1', 'x-twice', '2', 'X-Lab-Instance', 'one', 'X-Lab-Arrived', arrived];
  const tap = await tapped((_, outgoing) => outgoing.writeHead(202, lines).end('né'), { conversation: 'c' });
  const reply = await send(tap.url, {
    headers: [
      ['mCp-Name', 'a'],
      ['Mcp-Name', 'b'],
    ],
    body: '"é"',
  });
  await tap.untilEnded();
  expect([reply.status, reply.text, reply.all('X-Twice')]).toEqual([202, 'né', ['1', '2']]);
  expect(tap.trace).toMatchObject([
    {
      conversation: 'c',
      instance: 'one',
      arrived: [['mcp-name', 'a']],
      request: { url: `${tap.origin}/mcp`, body: '"é"' },
      reply: { status: 202, body: 'né', ending: 'complete' },
    },
  ]);
  expect(tap.trace[0].request.headers).toEqual(
    expect.arrayContaining([
      ['mCp-Name', 'a'],
      ['Mcp-Name', 'b'],
    ]),
  );
});

test("the target's credentials go upstream and nowhere else", async () => {
  let arrived = {};
  const url = (origin) => `${origin.replace('//', '//me:p%40ss@')}/mcp?key=secret`;
  const tap = await tapped(
    (incoming, outgoing) => {
      arrived = incoming;
      outgoing.end();
    },
    { url, headers: [['X-Key', 'secret']] },
  );
  await send(`${tap.url}?own=1`, { headers: [['x-key', 'mine']] });
  expect(arrived.url).toBe('/mcp?key=secret&own=1');
  expect(arrived.headers).toMatchObject({ 'x-key': 'secret', authorization: `Basic ${btoa('me:p@ss')}` });
  expect(tap.url + JSON.stringify(tap.trace)).not.toMatch(/secret|Basic|me:/);
});

test("its own Host and Origin become the target's, a foreign Origin stays, and a foreign Host is refused", async () => {
  const tap = await tapped(mirror);
  const seen = async (origin) => {
    const { headers } = (await send(tap.url, { headers: [['Origin', origin]] })).json();
    return [...headerValues(headers, 'Host'), ...headerValues(headers, 'Origin')];
  };
  expect(await seen(new URL(tap.url).origin)).toEqual([new URL(tap.origin).host, tap.origin]);
  expect((await seen('https://other.example'))[1]).toBe('https://other.example');
  expect((await send(tap.url, { host: 'other.example' })).status).toBe(403);
  expect(tap.trace).toHaveLength(2);
});

test('a redirect within the origin stays on the tap, and one that leaves it is passed on, not followed', async () => {
  const tap = await tapped((_, outgoing, to) => outgoing.writeHead(307, { Location: to }).end());
  const location = async (to) => (await send(tap.url, { body: to })).all('Location')[0];
  expect(await location(`${tap.origin}/mcp/`)).toBe(`${tap.url}/`);
  expect(await location('/mcp/')).toBe('/mcp/');
  expect(await location('https://other.example/mcp')).toBe('https://other.example/mcp');
  expect(headerValues(tap.trace[0].reply.headers, 'Location')).toEqual([`${tap.origin}/mcp/`]);
});

test('an HTTP+SSE endpoint given in full leads back to the tap, even when it arrives in pieces', async () => {
  let stream = {};
  const tap = await tapped((_, outgoing) => {
    stream = outgoing;
    outgoing.writeHead(200, SSE).write('event: endpoint\ndata: http://127.0');
  });
  const reply = await open(tap.url, { method: 'GET' }).reply;
  stream.end(`${tap.origin.slice('http://127.0'.length)}/messages?sessionId=1\n\n`);
  expect((await reply.toArray()).join('')).toBe(
    `event: endpoint\ndata: ${new URL(tap.url).origin}/messages?sessionId=1\n\n`,
  );
});

test.each([
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
  ['zstd', zstdCompressSync],
])('a %s body is passed on as it is, and recorded as text', async (encoding, compress) => {
  const tap = await tapped((_, outgoing) =>
    outgoing.writeHead(200, { 'Content-Encoding': encoding }).end(compress('plain')),
  );
  expect(Buffer.concat(await (await open(tap.url).reply).toArray())).toEqual(compress('plain'));
  await tap.close();
  expect(tap.ended).toMatchObject([{ reply: { body: 'plain', ending: 'complete' } }]);
});

test.each([
  ['complete', ({ stream }) => stream.end()],
  ['cut', ({ stream }) => stream.destroy()],
  ['abandoned', ({ sent }) => sent.destroy()],
  ['open', ({ tap }) => tap.close()],
])('a stream is reported as it goes, and ends as %s', async (ending, end) => {
  let stream = {};
  const pieces = [];
  const onProgress = (_, text) => pieces.push(text);
  const tap = await tapped(
    (_, outgoing) => {
      stream = outgoing;
      outgoing.writeHead(200, SSE).flushHeaders();
    },
    { onProgress, keep: false },
  );
  const { sent, reply } = open(tap.url);
  const incoming = (await reply).on('error', () => {});
  const closed = once(stream, 'close');
  stream.write('data: 1\n\n');
  await once(incoming, 'data');
  expect([pieces, tap.ended]).toEqual([['', 'data: 1\n\n'], []]);
  await end({ stream, sent, tap });
  await Promise.all([tap.untilEnded(), closed]);
  expect(tap.ended[0].reply).toMatchObject({ ending, chunks: [{ upTo: 9 }] });
  expect(tap.trace).toEqual([]);
});

test('bodies too large to record still pass whole, in both directions', async () => {
  const tap = await tapped((_, outgoing, body) => outgoing.end(body));
  const size = MOST_RECORDED_BYTES + 1_000_000;
  expect((await send(tap.url, { body: 'x'.repeat(size) })).text.length).toBe(size);
  const [{ unseen, reply }] = tap.trace;
  expect([unseen, reply.ending, reply.body.length]).toEqual([['request-body'], 'too-large', MOST_RECORDED_BYTES]);
});

test('a client that does not read holds the server back', async () => {
  const piece = Buffer.alloc(1 << 20);
  let written = 0;
  const tap = await tapped(async (incoming, outgoing) => {
    if (incoming.method === 'POST') return outgoing.end();
    for (; written < 200; written++) if (!outgoing.write(piece)) await once(outgoing, 'drain');
  });
  const { sent, reply } = open(tap.url, { method: 'GET' });
  (await reply).on('error', () => {});
  for (let turn = 0; turn < 200; turn++) await send(tap.url);
  expect(written).toBeLessThan(100);
  sent.destroy();
});

test.each([
  [
    'refused',
    async (server) => {
      await server.close();
      return server.origin;
    },
  ],
  ['reset', async (server) => server.origin],
  ['tls', async (server) => server.origin.replace('http', 'https')],
])('a failure (%s) is recorded, and the client gets no invented status', async (kind, urlOf) => {
  const server = await serve((incoming) => incoming.socket.destroy());
  onTestFinished(() => server.server.close());
  const tap = await tapTo(await urlOf(server));
  await expect(send(tap.url)).rejects.toThrow('socket hang up');
  expect(tap.ended).toMatchObject([{ failure: { kind } }]);
});

test('a kept connection that has gone stale is replaced, but a tool call is never sent twice', async () => {
  const bodies = [];
  const used = new WeakSet();
  const tap = await tapped(({ socket }, outgoing, body) => {
    bodies.push(JSON.parse(body).method);
    if (used.has(socket)) socket.destroy();
    else outgoing.end('', () => used.add(socket));
  });
  const ask = (method) => send(tap.url, { body: JSON.stringify({ jsonrpc: '2.0', id: 1, method }) });
  await ask('ping');
  expect((await ask('tools/list')).status).toBe(200);
  await ask('ping');
  await expect(ask('tools/call')).rejects.toThrow();
  expect(bodies).toEqual(['ping', 'tools/list', 'tools/list', 'ping', 'tools/call']);
});

test.each([
  'not HTTP\r\n\r\n',
  'HTTP/1.1 042 Odd\r\nContent-Length: 0\r\n\r\n',
  'HTTP/1.1 101 X\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n',
])('the reply %j fails its own exchange only', async (bytes) => {
  const server = createTcpServer((socket) => socket.once('data', () => socket.end(bytes)));
  onTestFinished(() => server.close());
  const tap = await tapTo(`http://127.0.0.1:${await listen(server)}/mcp`);
  await expect(send(tap.url)).rejects.toThrow();
  expect(tap.ended).toMatchObject([{ failure: { kind: 'other' } }]);
});
