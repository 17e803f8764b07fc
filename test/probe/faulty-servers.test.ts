import { describe, expect, test } from 'vitest';
import { META } from '../../core/protocol.ts';
import type { BuildName } from '../../servers/builds.ts';
import { type Asked, type Mutation, mutant, rpcError, rpcResult } from '../support/mutant.ts';
import { sharedBuilds } from '../support/servers.ts';
import { ECHO, probed } from './support.ts';

const urlOf = sharedBuilds();
const LEGACY = 'legacy-2025-11-25';
const probeMutant = async (build: BuildName, mutation: Mutation, options = {}) =>
  probed(await mutant(await urlOf(build), mutation), options);

const without = (method: RegExp, ...fields: string[]): Mutation => ({
  answer({ message }, asked) {
    if (asked.isModern && method.test(asked.method)) for (const field of fields) delete message?.result?.[field];
  },
});
const onRequest = (when: (asked: Asked) => unknown, reply: (asked: Asked) => unknown): Mutation => ({
  request: (asked) => when(asked) && reply(asked),
});
const proposed = ({ method, isModern, message }: Asked) =>
  method === 'initialize' && !isModern && message.params.protocolVersion;
const selecting = (choose: (version: string) => string): Mutation => ({
  answer({ message }, asked) {
    if (proposed(asked) && message?.result) message.result.protocolVersion = choose(proposed(asked));
  },
});

describe('results', () => {
  test('lists with no modern fields are one finding that names each method and field', async () => {
    const { found, actual, fits } = await probeMutant(
      'dual',
      without(/^(tools|prompts)\/list/, 'resultType', 'ttlMs', 'cacheScope'),
    );
    expect(found).toEqual(['violation modern/result-type']);
    for (const word of ['tools/list', 'prompts/list', 'resultType', 'ttlMs', 'cacheScope'])
      expect(actual).toContain(word);
    expect(fits).toMatchObject({ 'legacy 2025-11-25': 'works', 'dual-era': 'broken', 'modern-only': 'broken' });
  });

  test('a call result with no resultType is found with --call, and untested without', async () => {
    const mutation = without(/tools\/call/, 'resultType');
    expect((await probeMutant('dual', mutation, { call: ECHO })).found).toEqual(['violation modern/result-type']);
    const { found, untested } = await probeMutant('dual', mutation);
    expect(found).toEqual([]);
    expect(untested).toContainEqual({ rule: 'result/tool-call', reason: expect.stringContaining('--call') });
  });

  test('missing cache hints', async () => {
    expect((await probeMutant('dual', without(/list$/, 'ttlMs', 'cacheScope'))).found).toEqual([
      'violation modern/cache-hints',
    ]);
  });

  test('a near miss for supportedVersions is named', async () => {
    const { found, actual, era } = await probeMutant('dual', {
      answer({ message }) {
        const { supportedVersions, ...rest } = message?.result ?? {};
        if (supportedVersions) message.result = { ...rest, protocolVersions: supportedVersions };
      },
    });
    expect([era, found]).toEqual(['dual', ['violation result/required-fields']]);
    expect(actual).toContain('"protocolVersions" in place of supportedVersions');
  });

  test('a declared capability that cannot be listed', async () => {
    const mutation = onRequest(
      ({ method, isModern }) => isModern && method === 'prompts/list',
      (asked) => rpcError(asked, 200, -32603),
    );
    expect((await probeMutant('dual', mutation)).found).toEqual(['violation result/advertised']);
  });

  test('a cursor that is ignored', async () => {
    const { found } = await probeMutant('modern', {
      answer: ({ message }) => message?.result?.prompts && Object.assign(message.result, { nextCursor: 'again' }),
    });
    expect(found).toEqual(['hazard result/paging']);
  });
});

describe('the modern envelope and headers', () => {
  test('a modern version header with no _meta falls to the legacy lane', async () => {
    const mutation: Mutation = {
      request({ isModern, message, headers }) {
        if (isModern && message && !message.params?._meta?.[META.version]) delete headers['mcp-protocol-version'];
      },
    };
    expect((await probeMutant('dual', mutation)).found).toEqual(['violation modern/envelope']);
  });

  test('a malformed _meta is accepted', async () => {
    const mutation: Mutation = {
      request({ isModern, message }) {
        if (isModern && message?.params?._meta) message.params._meta[META.clientCapabilities] = {};
      },
    };
    expect((await probeMutant('dual', mutation)).found).toEqual(['violation modern/envelope']);
  });

  test.each([
    ['Mcp-Method', ({ method }: Asked) => method],
    ['Mcp-Name', ({ message }: Asked) => message?.params?.name ?? message?.params?.uri],
    ['Mcp-Param-Region', ({ message }: Asked) => message?.params?.arguments?.region],
  ])('%s is not compared with the body', async (name, fromBody) => {
    const mutation: Mutation = {
      request: (asked) => Object.assign(asked.headers, { [name.toLowerCase()]: fromBody(asked) }),
    };
    const { found, actual } = await probeMutant('modern', mutation, { call: ECHO });
    expect(found).toEqual(['violation modern/header-validation']);
    expect(actual).toContain(name);
  });

  test('a Base64 name is compared without decoding', async () => {
    const mutation = onRequest(
      ({ headers }) => headers['mcp-name']?.startsWith('=?'),
      (asked) => rpcError(asked, 400, -32020),
    );
    expect((await probeMutant('dual', mutation)).found).toEqual(['violation modern/header-decoding']);
  });

  test('spaces around Mcp-Method are not trimmed', async () => {
    const isPadded = new WeakMap<object, boolean>();
    const { found, actual } = await probeMutant('dual', {
      // Node trims values as it parses, so the padding is read from the connection's own bytes.
      connection: (socket) =>
        socket.prependListener('data', (bytes) => isPadded.set(socket, /mcp-method: {2}/i.test(String(bytes)))),
      request: (asked) => isPadded.get(asked.raw.socket) && rpcError(asked, 400, -32020),
    });
    expect(found).toEqual(['violation modern/header-decoding']);
    expect(actual).toContain('spaces around');
  });

  test('an unsupported version gets the wrong code', async () => {
    const mutation: Mutation = {
      answer: ({ message }, asked) => asked.isModern && message?.error?.code === -32022 && rpcError(asked, 400, -32600),
    };
    expect((await probeMutant('dual', mutation)).found).toEqual(['violation modern/unsupported-version']);
  });

  test.each(['ping', 'logging/setLevel'])('the removed %s is still answered', async (removed) => {
    const mutation = onRequest(
      ({ method, isModern }) => isModern && method === removed,
      (asked) => rpcResult(asked, { resultType: 'complete' }),
    );
    expect((await probeMutant('dual', mutation)).found).toEqual(['advice modern/removed-method']);
  });

  test('an unknown method gets HTTP 200', async () => {
    const mutation: Mutation = { answer: (answer) => answer.status === 404 && { ...answer, status: 200 } };
    expect((await probeMutant('dual', mutation)).found).toEqual(['violation modern/unknown-method']);
  });

  test.each([
    ['a null body crashes the handler', ({ body }: Asked) => body === 'null', 500],
    ['a null id is taken for a notification', ({ message }: Asked) => message?.id === null, 202],
  ])('%s', async (_, when, status) => {
    expect(
      (
        await probeMutant(
          'dual',
          onRequest(when, () => ({ status })),
        )
      ).found,
    ).toEqual(['advice jsonrpc/malformed-request']);
  });

  test('a modern lane that lacks server/discover', async () => {
    const mutation = onRequest(
      ({ method }) => method === 'server/discover',
      (asked) => rpcError(asked, 404, -32601),
    );
    expect((await probeMutant('dual', mutation)).found).toEqual(['violation discovery/implemented']);
  });
});

describe('legacy answers to server/discover', () => {
  const answering = (reply: (asked: Asked) => unknown) =>
    probeMutant(
      LEGACY,
      onRequest(({ isModern }) => isModern, reply),
    );

  test.each([
    [
      '200 with -32601',
      (asked: Asked) => ({ ...rpcError(asked, 200, -32601), headers: { 'content-type': 'text/event-stream' } }),
    ],
    [
      '400 with an id of its own',
      () => ({ status: 400, message: { jsonrpc: '2.0', id: 'server-error', error: { code: -32600, message: 'No' } } }),
    ],
    ['400 in plain text', () => ({ status: 400, body: 'Bad Request' })],
    ['404 in plain text', () => ({ status: 404, body: 'Invalid session ID' })],
    ['422 with no content type', () => ({ status: 422, body: 'Unexpected message' })],
    [
      'a result that lists only legacy versions',
      (asked: Asked) =>
        rpcResult(asked, {
          resultType: 'complete',
          supportedVersions: ['2025-11-25'],
          capabilities: {},
          ttlMs: 0,
          cacheScope: 'public',
        }),
    ],
  ])('%s is a legacy server, and no fault', async (_, reply) => {
    const { era, found, fits, couldNotTell } = await answering(reply);
    expect([era, found, couldNotTell]).toEqual(['legacy', [], undefined]);
    expect(fits).toMatchObject({ 'dual-era': 'works', 'modern-only': 'refused' });
  });

  test('500 stops clients from falling back', async () => {
    const { era, found, fits } = await answering(() => ({ status: 500, message: { cause: null, stackTrace: [] } }));
    expect([era, found]).toEqual(['legacy', ['hazard discovery/blocks-fallback']]);
    expect(fits).toMatchObject({ 'legacy 2025-11-25': 'works', 'dual-era': 'broken' });
  });

  test('a session issued with the refusal is advice, and is deleted', async () => {
    const open = new Set<string>();
    let issued = 0;
    const { found } = await probeMutant(LEGACY, {
      request(asked) {
        if (asked.verb === 'DELETE' && open.delete(asked.headers['mcp-session-id'])) return { status: 200 };
        if (!asked.isModern) return undefined;
        open.add(`stray-session-${++issued}`);
        return { ...rpcError(asked, 400, -32600), headers: { 'mcp-session-id': `stray-session-${issued}` } };
      },
    });
    expect([found, [...open]]).toEqual([['advice session/stray-id'], []]);
  });
});

describe('negotiation', () => {
  test.each([
    ['2025-11-25', 200],
    ['2025-06-18', 200],
    ['2025-06-18', 400],
  ])('an error for any version above %s, with HTTP %i', async (newest, status) => {
    const mutation = onRequest(
      (asked) => proposed(asked) > newest,
      (asked) => rpcError(asked, status, -32602, 'Unsupported protocol version'),
    );
    const { found, versions } = await probeMutant(LEGACY, mutation);
    expect([found, versions.at(-1)]).toEqual([['hazard negotiation/counter-offer'], newest]);
  });

  test('echoing any version proves none', async () => {
    const { found, versions, era } = await probeMutant(
      LEGACY,
      selecting((version) => version),
    );
    expect([era, found, versions]).toEqual(['legacy', ['violation negotiation/invented-version'], []]);
  });

  test('a gap in the versions names the clients that it strands', async () => {
    const { found, actual, fits } = await probeMutant(
      LEGACY,
      selecting((version) => (version === '2024-11-05' ? version : '2025-11-25')),
    );
    expect(found).toEqual(['hazard negotiation/newer-offer']);
    expect(actual).toMatch(/newest revision is .*2025-06-18/);
    expect(fits).toMatchObject({
      'legacy 2024-11-05': 'works',
      'legacy 2025-06-18': 'refused',
      'legacy 2025-11-25': 'works',
    });
  });

  test('dropping only the oldest versions is advice', async () => {
    expect(
      (
        await probeMutant(
          LEGACY,
          selecting(() => '2025-11-25'),
        )
      ).found,
    ).toEqual(['advice negotiation/newer-offer']);
  });

  test('a supported version is not echoed', async () => {
    const mutation = selecting((version) =>
      version > '2025-11-25' ? '2025-11-25' : version === '2025-11-25' ? '2025-06-18' : version,
    );
    expect((await probeMutant(LEGACY, mutation)).found).toEqual(['violation negotiation/echo']);
  });

  test('the version header is ignored', async () => {
    const mutation: Mutation = {
      request: ({ headers }) => headers['mcp-session-id'] && delete headers['mcp-protocol-version'],
    };
    expect((await probeMutant(LEGACY, mutation)).found).toEqual(['violation negotiation/version-header']);
  });

  test('a modern-only server that names no version', async () => {
    const { found, era } = await probeMutant(
      'modern',
      onRequest(proposed, (asked) => rpcError(asked, 400, -32600)),
    );
    expect([era, found]).toEqual(['modern', ['advice negotiation/name-versions']]);
  });
});

describe('sessions and the transport', () => {
  test('400 for an ended or unknown session', async () => {
    const mutation: Mutation = {
      answer: ({ status }, asked) =>
        status === 404 && rpcError(asked, 400, -32000, 'Bad Request: No valid session ID provided'),
    };
    const { found, actual } = await probeMutant(LEGACY, mutation);
    expect(found).toEqual(['violation session/not-found']);
    expect(actual).toMatch(/never issued.*ended/);
  });

  test('one transport shared by all clients', async () => {
    let handshakes = 0;
    const mutation = onRequest(
      (asked) => proposed(asked) && ++handshakes > 1,
      (asked) => rpcError(asked, 400, -32600, 'Invalid Request: Server already initialized'),
    );
    const { found, fits } = await probeMutant(LEGACY, mutation);
    expect([found, fits['legacy 2025-11-25']]).toEqual([['hazard session/second-client'], 'intermittent']);
  });

  test('no route for GET', async () => {
    const mutation = onRequest(
      ({ verb }) => verb === 'GET',
      () => ({ status: 404, body: 'Cannot GET /mcp' }),
    );
    expect((await probeMutant('dual', mutation)).found).toEqual(['violation http/get-stream']);
  });

  test('a foreign Origin is accepted on loopback', async () => {
    expect((await probeMutant('dual', { request: ({ headers }) => delete headers.origin })).found).toEqual([
      'violation http/origin',
    ]);
  });
});

describe('CORS', () => {
  const ALL = 'content-type, mcp-protocol-version, mcp-session-id, mcp-method, mcp-name';
  const cors = ({ status = 204, allow = ALL, expose = 'Mcp-Session-Id' }): Mutation => ({
    request: ({ verb }) =>
      verb === 'OPTIONS' && {
        status,
        headers: status === 204 ? { 'access-control-allow-origin': '*', 'access-control-allow-headers': allow } : {},
      },
    answer: ({ headers }) =>
      Object.assign(headers, { 'access-control-allow-origin': '*', 'access-control-expose-headers': expose }),
  });

  test.each([
    [{}, [], ''],
    [{ status: 401 }, ['hazard cors/preflight'], '401'],
    [
      { allow: 'content-type, mcp-protocol-version, mcp-session-id' },
      ['hazard cors/preflight'],
      'Mcp-Method and Mcp-Name',
    ],
    [{ expose: 'ETag' }, ['hazard cors/expose-session'], 'Mcp-Session-Id'],
  ])('offered with %j', async (setting, expected, words) => {
    const { found, actual } = await probeMutant('dual-sessions', cors(setting));
    expect(found).toEqual(expected);
    expect(actual).toContain(words);
  });

  test('a refused preflight is no fault where CORS is not offered', async () => {
    expect(
      (
        await probeMutant(
          'dual',
          onRequest(
            ({ verb }) => verb === 'OPTIONS',
            () => ({ status: 401 }),
          ),
        )
      ).found,
    ).toEqual([]);
  });
});

describe('sound servers in an unsound pool, with no instance named, are not blamed', () => {
  const BUILD = {
    L: LEGACY,
    S: 'legacy-stateless',
    O: 'legacy-2025-06-18',
    D: 'dual',
    H: 'dual-sessions',
    M: 'modern',
  } as const;

  test.each(['LLDDM', 'DDM', 'DDDDS', 'LM', 'LD', 'LO', 'HL', 'DH'])('%s', async (letters) => {
    const pool = await Promise.all([...letters].map((letter) => urlOf(BUILD[letter])));
    let turn = 0;
    const url = await mutant(pool[0], {
      request: (asked) => Object.assign(asked, { upstream: pool[turn++ % pool.length] }),
    });
    const { findings, fits } = await probed(url, { samples: 10 });
    expect(findings.filter(({ blame }) => blame !== 'fleet').map(({ rule, actual }) => `${rule}: ${actual}`)).toEqual(
      [],
    );
    expect(findings).not.toEqual([]);
    expect(Object.values(fits)).toContain('intermittent');
  });
});
