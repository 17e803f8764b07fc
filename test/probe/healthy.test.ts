import { brotliCompressSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { findEra } from '../../clients/probe/probe.ts';
import { BUILDS } from '../../servers/builds.ts';
import { type Mutation, mutant } from '../support/mutant.ts';
import { sharedBuilds } from '../support/servers.ts';
import { ECHO, probed } from './support.ts';

const urlOf = sharedBuilds();

describe.each(BUILDS.filter(({ specimen }) => !specimen))(
  'the stock server $name',
  ({ name, era, versions, transport }) => {
    test('has no findings, and its era and versions are proven', async () => {
      const url = await urlOf(name);
      const result = await probed(url, { call: transport === 'http-sse' ? undefined : ECHO });
      expect(result).toMatchObject({ era, versions, found: [], couldNotTell: undefined });
      expect(result.transport).toBe(transport === 'http-sse' ? 'http+sse' : transport);
      expect(await findEra({ url, headers: [] }, { timeoutMs: 60_000 })).toMatchObject({
        era,
        versions,
        couldNotTell: undefined,
      });
    });
  },
);

test('a server of one era turns the other away without being at fault', async () => {
  expect((await probed(await urlOf('modern'))).fits).toMatchObject({
    'legacy 2025-11-25': 'refused',
    'dual-era': 'works',
    'modern-only': 'works',
  });
  expect((await probed(await urlOf('legacy-2025-06-18'))).clients.slice(-3)).toMatchObject([
    { client: 'legacy 2025-11-25', outcome: 'works', version: '2025-06-18' },
    { client: 'dual-era', outcome: 'works', version: '2025-06-18' },
    { client: 'modern-only', outcome: 'refused' },
  ]);
});

test('the answer moves up the ladder as the request does', async () => {
  const { ladder } = await probed(await urlOf('dual'));
  expect(ladder.map(({ answered, reply }) => `${answered} ${reply.replace(/ ".*/, '')}`)).toEqual([
    'legacy HTTP 200 with a result',
    'legacy HTTP 200 with error -32601',
    'modern HTTP 400 with error -32602',
    'modern HTTP 400 with error -32602',
    'modern HTTP 400 with error -32020',
    'modern HTTP 200 with a result',
    'modern HTTP 404 with error -32601',
    'modern HTTP 404 with error -32601',
  ]);
});

test('no tool is called unless it is named, and then only that one', async () => {
  const called: string[] = [];
  const url = await mutant(await urlOf('dual'), {
    request: ({ method, message }) => method === 'tools/call' && called.push(message.params.name),
  });
  await probed(url);
  const { couldNotTell } = await probed(url, { call: { tool: 'absent', arguments: {} } });
  expect([called, couldNotTell]).toEqual([[], expect.stringContaining('no tool named "absent"')]);
  await probed(url, { call: ECHO });
  expect(called).toEqual(['echo', 'echo', 'echo']);
});

const compressing = (encoding: string, compress: (text: string) => Buffer): Mutation => ({
  answer: ({ status, headers, message }) =>
    message && {
      status,
      headers: { ...headers, 'content-type': 'application/json', 'content-encoding': encoding },
      body: compress(JSON.stringify(message)),
    },
});

const LEGAL_PROXIES: Record<string, Mutation> = {
  gzip: compressing('gzip', gzipSync),
  brotli: compressing('br', brotliCompressSync),
  zstd: compressing('zstd', zstdCompressSync),
  'JSON with a charset, indented': {
    answer: ({ status, headers, message }) =>
      message && {
        status,
        headers: { ...headers, 'content-type': 'Application/JSON; charset=UTF-8' },
        body: JSON.stringify(message, null, 2),
      },
  },
  'events with comments, CRLF, a priming event and data over several lines': {
    answer({ status, headers, message }) {
      if (status !== 200 || !message) return undefined;
      const data = JSON.stringify(message, null, 1).replace(/^/gm, 'data:').replaceAll('\n', '\r\n');
      return {
        status,
        headers: { ...headers, 'content-type': 'text/event-stream' },
        body: `: hello\r\n\r\nid: 1\r\ndata:\r\n\r\n${data}\r\n\r\n`,
      };
    },
  },
};

test.each(Object.entries(LEGAL_PROXIES))('a proxy that answers in %s changes nothing', async (_, mutation) => {
  const result = await probed(await mutant(await urlOf('dual-sessions'), mutation), { call: ECHO });
  expect(result).toMatchObject({ era: 'dual', found: [], couldNotTell: undefined });
  expect(result.versions).toHaveLength(5);
});

describe('healthy fleets whose instances do not name themselves', () => {
  const LEGACY = 'legacy-2025-11-25';

  test('two dual-era instances in turn', async () => {
    const pool = [await urlOf('dual'), await urlOf('dual', 'dual-2')];
    let turn = 0;
    const url = await mutant(pool[0], { request: (asked) => Object.assign(asked, { upstream: pool[turn++ % 2] }) });
    expect(await probed(url, { samples: 10 })).toMatchObject({ era: 'dual', found: [], couldNotTell: undefined });
  });

  test.each([
    ['every modern version', (version = '') => version >= '2026-07-28', []],
    ["only today's modern version", (version = '') => version === '2026-07-28', ['advice modern/unsupported-version']],
  ])('a pool for each era, with sticky sessions, routing %s', async (_, isModern, found) => {
    const modern = [await urlOf('dual'), await urlOf('modern')];
    const legacy = [await urlOf(LEGACY), await urlOf(LEGACY, 'legacy-2')];
    const homes = new Map<string, string>();
    let turn = 0;
    const url = await mutant(modern[0], {
      request(asked) {
        const pool = isModern(asked.headers['mcp-protocol-version']) ? modern : legacy;
        asked.upstream = homes.get(asked.headers['mcp-session-id']) ?? pool[turn++ % 2];
      },
      answer: ({ headers }, { upstream }) =>
        headers['mcp-session-id'] && homes.set(headers['mcp-session-id'], upstream),
    });
    const result = await probed(url, { samples: 10, call: ECHO });
    expect(result).toMatchObject({ era: 'dual', found, couldNotTell: undefined });
    expect(new Set(Object.values(result.fits))).toEqual(new Set(['works']));
  });
});

test('a stray session id is no leak when only a faulty request draws it', async () => {
  const url = await mutant(await urlOf('dual'), {
    answer: (answer, { method, headers }) => {
      if (method === 'server/discover' && !headers['mcp-protocol-version']) answer.headers['mcp-session-id'] = 'stray';
    },
  });
  expect((await probed(url)).found).toEqual([]);
});

test('a fresh connection does not ask to be closed, which no client does and simple proxies mishandle', async () => {
  const asked = new Set();
  await probed(await mutant(await urlOf('dual'), { request: ({ headers }) => void asked.add(headers.connection) }));
  expect([...asked]).toEqual(['keep-alive']);
});
