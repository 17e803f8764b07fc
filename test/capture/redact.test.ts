import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandSecrets } from '../../core/capture/command-secrets.ts';
import { toHar } from '../../core/capture/har.ts';
import { fromHar } from '../../core/capture/read-har.ts';
import { Redactor } from '../../core/capture/redact.ts';
import { initialize, legacyRequest } from '../../core/requests.ts';
import { exchange, modern } from '../support/traces.ts';

const SESSION = '3f0c1f7e-52a4-4c0e-9d55-0d4f3a1b7c21';
const withHeaders = (draft, ...headers) => ({ ...draft, headers: [...draft.headers, ...headers] });
const base64 = (text) => Buffer.from(text).toString('base64');

test('a session id has one alias in headers, bodies, URLs and the lab’s own header', () => {
  const arrived = [['mcp-session-id', SESSION]];
  const trace = new Redactor().trace([
    exchange(initialize(1, '2025-11-25'), { result: {}, headers: [['mcp-session-id', SESSION]] }),
    exchange(
      legacyRequest(2, { version: '2025-11-25', id: SESSION }, 'ping'),
      { body: `No ${SESSION}.`, headers: [['X-Lab-Arrived', encodeURIComponent(JSON.stringify(arrived))]] },
      { arrived },
    ),
    exchange(initialize(1, '2025-11-25'), { body: `event: endpoint\ndata: /m?sessionId=${SESSION}\n\n` }),
  ]);
  expect(JSON.stringify(trace)).not.toContain(SESSION);
  expect(JSON.stringify(trace).match(/session-alias-\d+/g)).toEqual(Array(6).fill('session-alias-1'));
});

test('an alias is visible ASCII only if the id was, and a doubled id stays doubled', () => {
  const issued = (id) =>
    new Redactor().exchange(exchange(initialize(1, 'x'), { headers: [['Mcp-Session-Id', id]] })).reply.headers[0][1];
  expect(issued('a b')).toMatch(/ /);
  expect(issued('ab')).toMatch(/^[\x21-\x7e]+$/);
  expect(issued('ab, ab')).toBe('session-alias-1, session-alias-1');
});

test.each(['2026-07-28', 'progress', 'tools/call', 'complete', 'name', 'echo', '2', 'json', 'jsonrpc', '1234'])(
  'a user’s header with the value %s leaves the protocol alone',
  (value) => {
    const params = { name: 'echo', arguments: { n: 1234 }, _meta: { progressToken: 'progress' } };
    const sent = exchange(modern('tools/call', { params }), { result: { resultType: 'complete' } });
    expect(new Redactor({ headers: [['X-Tenant', value]] }).exchange(sent)).toEqual(sent);
  },
);

test('a short password is erased where it is echoed', () => {
  const redactor = new Redactor({ url: 'https://me:hunter@example.com/mcp?key=opensesame' });
  expect(redactor.text('bad login hunter, opensesame')).toBe('bad login [redacted], [redacted]');
  expect(redactor.text('hunter\n{"a":"hunter"}')).toBe('[redacted]\n{"a":"[redacted]"}');
  expect(redactor.text('{"message":"no hunter"}')).toBe('{"message":"no [redacted]"}');
});

test('a challenge and ordinary prose survive', () => {
  const text =
    'Bearer resource_metadata="https://a.example/.well-known/x", error="invalid_token"; Invalid token: expired';
  expect(new Redactor().text(text)).toBe(text);
});

test.each([
  ['token', '[redacted]'],
  ['session_id', 'session-alias-1'],
])('a mirrored header goes on matching the argument %s', (key, standIn) => {
  const inputSchema = { properties: { [key]: { 'x-mcp-header': 'T' } } };
  const draft = modern('tools/call', { params: { name: 'abc', arguments: { [key]: 'abc' } }, inputSchema });
  const { request } = new Redactor().exchange(exchange(draft, {}));
  expect(request.headers).toContainEqual(['Mcp-Param-T', standIn]);
  expect(request.headers).toContainEqual(['Mcp-Name', 'abc']);
  expect(JSON.parse(request.body).params).toMatchObject({ name: 'abc', arguments: { [key]: standIn } });
});

const KEY = 'Zq7Zq7Zq7Zq7Zq7Zq7';
const nestings = (text) => [text, JSON.stringify({ text }), JSON.stringify({ text: JSON.stringify({ text }) })];

test.each([
  `export API_KEY="${KEY}"`,
  `password = 'open Zq7 sesame'`,
  `token: "${KEY}"`,
  `Server=db;Pwd=${KEY};AccountKey=${KEY}`,
  `DB_PASS=${KEY} SECRET_KEY_BASE=${KEY}`,
  `Basic ${KEY}==`,
  `{"tokens":["${KEY}", "b${KEY}"]}`,
  `curl -s -u me:${KEY} --user 'you:a${KEY}' localhost`,
  `/callback?code=${KEY}&X-Amz-Signature=a${KEY}`,
  `sk_live_${KEY} AIza${KEY} glpat-${KEY}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${KEY}/+\r\n${KEY}==\n-----END RSA PRIVATE KEY-----`,
])('the secret in %j goes, bare or inside JSON', (text) => {
  const [bare, once, twice] = nestings(text).map((one) => new Redactor().text(one));
  expect(bare).not.toContain('Zq7');
  expect([JSON.parse(once).text, JSON.parse(JSON.parse(twice).text).text]).toEqual([bare, bare]);
  expect(new Redactor().text(bare)).toBe(bare);
});

test.each([
  'PWD=/home/shop2',
  'bypass=on',
  '/failed?code=404',
  'Basic arithmetic',
  '["token=", "a"]',
  '{"token:":"a"}',
  '{"tokens":["to","be"]}',
  'docker run -u 1000:1000 shop',
])('%j is left alone', (text) => {
  for (const one of nestings(text)) expect(new Redactor().text(one)).toBe(one);
});

test.each(['Mcp-Auth-Token', 'X-Shop-Pat'])('the header %s is a credential', (name) => {
  const sent = exchange(withHeaders(modern('tools/list'), [name, 'open-sesame']), {});
  expect(toHar(new Redactor().trace([sent]))).not.toContain('sesame');
});

test('a key in a stdio server’s JSON argument is erased where the server echoes it', () => {
  const secrets = commandSecrets(['--config', `{"shop":{"key":"${KEY}","sort_key":"name"}}`], {}, {});
  expect(new Redactor({ secrets }).text(`No name for ${KEY}`)).toBe('No name for [redacted]');
});

test('redaction never turns JSON into something else', async () => {
  const parts = [
    'token',
    'Pwd',
    '=',
    ':',
    ' ',
    '"',
    "'",
    '\\',
    '\n',
    'é',
    KEY,
    'Basic ',
    's":[',
    'curl -u a:',
    '?code=',
    '-----BEGIN PRIVATE KEY-----',
  ];
  const text = fc.string({ unit: fc.constantFrom(...parts) });
  await fc.assert(
    fc.property(text, text, text, (key, first, second) => {
      JSON.parse(new Redactor().text(JSON.stringify({ [key]: first, list: [first, second, 1] })));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('chunks still end where their events do', () => {
  const first = 'data: {"token":"a-rather-long-value-that-shrinks"}\n\n';
  const sent = exchange(modern('tools/list'), { body: `${first}data: {}\n\n` });
  sent.reply.chunks = [first.length, sent.reply.body.length].map((upTo) => ({ afterMs: 1, upTo }));
  const { body, chunks } = new Redactor().exchange(sent).reply;
  expect(chunks.map(({ upTo }) => body.slice(0, upTo))).toEqual(['data: {"token":"[redacted]"}\n\n', body]);
});

const secrets = fc.stringMatching(/^[A-Za-z0-9+/_.~-]{10,40}$/).map((tail) => `Zq7${tail}x`);
const plantings = [
  (secret) => withHeaders(modern('tools/list'), ['Authorization', `Bearer ${secret}`]),
  (secret) => withHeaders(modern('tools/list'), ['authorization', `Basic ${base64(`me:${secret}`)}`]),
  (secret) => withHeaders(modern('tools/list'), ['X-API-Key', secret]),
  (secret) => withHeaders(modern('tools/list'), ['Cookie', `theme=dark; sid=${secret}`]),
  (secret) => modern('tools/call', { params: { name: 'a', arguments: { access_token: secret } } }),
];
const echoes = [(text) => text, encodeURIComponent, base64, (text) => base64(`a${text}b`)];

test('no planted secret survives, JSON stays JSON, and redacting again changes nothing', async () => {
  await fc.assert(
    fc.property(secrets, fc.constantFrom(...plantings), fc.constantFrom(...echoes), (secret, plant, echo) => {
      const error = { code: -32000, message: `Rejected ${echo(secret)}` };
      const trace = new Redactor().trace([exchange(plant(secret), { error, headers: [['X-Why', echo(secret)]] })]);
      for (const form of [secret, echo(secret)]) expect(toHar(trace)).not.toContain(form);
      expect(JSON.parse(trace[0].reply.body).error.code).toBe(-32000);
      expect(new Redactor().trace(trace)).toEqual(trace);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('HAR keeps every field of an exchange', () => {
  const full = exchange(
    withHeaders(modern('tools/list'), ['A', '1'], ['a', 'é']),
    { result: {} },
    {
      startedAt: 1_800_000_000_000.125,
      conversation: 'c',
      instance: 'i',
      arrived: [['mcp-method', 'x']],
      deliberate: 'd',
      unseen: ['timing'],
    },
  );
  Object.assign(full.reply, { ending: 'cut', headersAfterMs: 0.5, chunks: [{ afterMs: 1, upTo: 3 }] });
  const died = {
    transport: 'stdio',
    startedAt: 5,
    durationMs: 2,
    request: { method: 'POST', url: 'stdio:', headers: [], body: '' },
    failure: { kind: 'exited', message: 'm' },
    exit: { code: null, signal: 'SIGKILL', stderr: 'e' },
  };
  expect(fromHar(JSON.parse(toHar([full, died])))).toStrictEqual([full, died]);
});

test('a string of millions of escapes is redacted like any other', () => {
  const text = (word) => JSON.stringify({ text: `${'a\n'.repeat(4e6)} ${word}`, token: word });
  expect(new Redactor({ secrets: ['hunter'] }).text(text('hunter')) === text('[redacted]')).toBe(true);
});
