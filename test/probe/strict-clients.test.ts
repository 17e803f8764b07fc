// Replies that look sound and that the official clients reject, and odd ones that they accept.
import { expect, test } from 'vitest';
import { mutant, rpcError } from '../support/mutant.ts';
import { sharedBuilds } from '../support/servers.ts';
import { probed } from './support.ts';

const stock = sharedBuilds();
const LEGACY = 'legacy-2025-11-25';
const TYPES = 'violation result/field-types';

test.each([
  [
    'tools/list',
    TYPES,
    'result.nextCursor is null, not string',
    (result) => Object.assign(result, { nextCursor: null }),
  ],
  ['tools/list', TYPES, '["echo"].description is null', ({ tools }) => Object.assign(tools[0], { description: null })],
  ['tools/list', TYPES, 'properties is array', ({ tools }) => Object.assign(tools[0].inputSchema, { properties: [] })],
  [
    'tools/list',
    TYPES,
    'outputSchema.type',
    ({ tools }) => Object.assign(tools[0], { outputSchema: { type: 'array' } }),
  ],
  [
    'initialize',
    TYPES,
    'capabilities.tools is boolean',
    ({ capabilities }) => Object.assign(capabilities, { tools: true }),
  ],
  ['initialize', 'violation result/required-fields', 'lacks version', ({ serverInfo }) => delete serverInfo.version],
  ['tools/list', 'hazard jsonrpc/response', '"took"', (_, message) => Object.assign(message, { took: 3 })],
])('in %s, %s: %s', async (method, finding, actual, edit) => {
  const url = await mutant(await stock(LEGACY), {
    answer: ({ message }, asked) => void (asked.method === method && message?.result && edit(message.result, message)),
  });
  expect(await probed(url)).toMatchObject({
    found: [finding],
    actual: expect.stringContaining(actual),
    fits: { 'legacy 2025-11-25': 'broken' },
  });
});

test('a null in a field of its own, and on the modern lane an output that is a list, are no fault', async () => {
  const url = await mutant(await stock('modern'), {
    answer: ({ message }) =>
      void Object.assign(message?.result?.tools?.[0] ?? {}, { owner: null, outputSchema: { type: 'array' } }),
  });
  expect((await probed(url)).found).toEqual([]);
});

test('a byte order mark before JSON is no fault', async () => {
  const url = await mutant(await stock('modern'), {
    answer: ({ status, headers, message }) => message && { status, headers, body: `\uFEFF${JSON.stringify(message)}` },
  });
  expect(await probed(url)).toMatchObject({ era: 'modern', found: [], couldNotTell: undefined });
});

test.each([
  ['refuses the version that it selected', '2025-11-25', ['works', 'works', 'works', 'broken']],
  ['demands the version header of revisions that have none', undefined, ['broken', 'broken', 'works', 'works']],
])('a server that %s breaks those clients alone', async (_, header, fits) => {
  const url = await mutant(await stock(LEGACY), {
    request: (asked) =>
      asked.method !== 'initialize' &&
      asked.headers['mcp-protocol-version'] === header &&
      rpcError(asked, 400, -32000, 'Bad protocol version'),
  });
  const { found, clients } = await probed(url);
  expect(found).toEqual(['hazard negotiation/agreed-version']);
  expect(clients.slice(0, 4).map(({ outcome }) => outcome)).toEqual(fits);
});

test('a server that refuses session ids of another form with 400 is not at fault', async () => {
  const url = await mutant(await stock(LEGACY), {
    request(asked) {
      const id = asked.headers['mcp-session-id'];
      if (id && !id.startsWith('mcp-session-')) return { status: 400, body: 'Invalid session ID' };
      asked.headers['mcp-session-id'] = id?.replace('mcp-session-', '');
      return undefined;
    },
    answer({ headers }) {
      headers['mcp-session-id'] &&= `mcp-session-${headers['mcp-session-id']}`;
    },
  });
  expect(await probed(url)).toMatchObject({ found: [], passed: expect.arrayContaining(['session/not-found']) });
});
