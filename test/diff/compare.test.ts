import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { STREAM } from '../../clients/diff/script.ts';
import { compareReplies } from '../../core/diff/compare.ts';
import { ruleFlips } from '../../core/diff/flips.ts';
import { paired } from '../../lab/diff/baseline.ts';
import { pingDraft } from '../support/fleet-traces.ts';
import { exchange } from '../support/traces.ts';

const NOW = 1_800_000_000_000;
const ID = (digit) => '00000000-0000-4000-8000-00000000000'.concat(digit);
const reply = (body: string, type = 'application/json') => ({
  ...exchange(pingDraft(), { body, headers: [['Content-Type', type]] }),
  startedAt: NOW,
});
const stream = (body: string) => reply(body, 'text/event-stream');
const changes = (olds, fresh, ignored = []) =>
  compareReplies(olds, fresh, ignored).differences.map(({ change, where }) => `${change} ${where}`);

test.each([
  ['{"a":{"b":1}}', '{"a":{"b":2}}', ['changed a.b']],
  ['{"a":{"b":1}}', '{"a":{"b":1,"c":1}}', ['added a.c']],
  ['{"a":{"b":1,"c":1}}', '{"a":{"c":1}}', ['removed a.b']],
  ['{"a":{"2":1,"1":1}}', '{"a":{"1":1,"2":1}}', ['reordered a']],
  ['{"a":1}', '{"a":1.0}', ['changed a']],
  ['{"a":"é"}', '{"a":"\\u00e9"}', ['changed a']],
  ['{"a":{"b":1}}', '{"a": {"b": 1}}', ['reformatted a']],
  ['{"a":1}', '{"a":1}\n', ['changed body']],
  ['{"t":[{"name":"x"},{"name":"y"}]}', '{"t":[{"name":"w"},{"name":"x"},{"name":"y"}]}', ['added t[w]']],
])('%s against %s', (old, fresh, expected) => {
  expect(changes([reply(old), reply(old)], reply(fresh))).toEqual(expected);
});

test('only the words that vary on the old build are masked', () => {
  const olds = ['{"at":"since 10:01","n":1}', '{"at":"since 10:03","n":1}'].map((body) => reply(body));
  expect(compareReplies(olds, reply('{"at":"since 10:02","n":1}'))).toEqual({
    differences: [],
    masked: new Map([['at', 'it varies on the old build']]),
  });
  expect(changes(olds, reply('{"at":"until 10:02","n":1}'))).toEqual(['changed at']);
  expect(changes(olds, reply('{"n":1,"at":"since 10:02"}'))).toEqual(['reordered message']);
  expect(changes(olds, reply('{"n":1}'))).toEqual(['removed at']);
});

test.each([
  [['job:17:ok', 'job:19:ok'], 'job:18:ok', 'job:18:failed'],
  [['http://h/v1/a3f9', 'http://h/v1/77c0'], 'http://h/v1/fade', 'http://h/v2/19be'],
  [['key q/x+8= costs 5', 'key Zm/9v= costs 5'], 'key 0aXc costs 5', 'key 0a/Xc= costs 6'],
  [['Hi Al, you owe 5', 'Hi Mary Ann, you owe 5'], 'Hi J R R, you owe 5', 'Hi Bo, you owe 6'],
  [[`order ${ID(1)}`, `order ${ID(2)}`], `order ${ID('f')}`, 'order undefined'],
  [[`/shop/42/${ID(1)}`, `/shop/42/${ID(2)}`], `/shop/42/${ID(3)}`, `/shop/43/${ID(3)}`],
  [['2027-01-02T10:00:01Z', '2027-01-02T10:00:03.5Z'], '2027-01-02T09:59:59Z', `${NOW}`],
  [[`at=${NOW}`, `at=${NOW + 9}`], `at=${NOW - 5000}`, `at=${NOW / 1000}`],
  [['took 1.5 ms', 'took 12 ms'], 'took 0 ms', 'took NaN ms'],
])('beside the volatile part of %j, a change is still seen', (olds, same, changed) => {
  const saying = (text) => reply(JSON.stringify({ text }));
  expect([same, changed].map((text) => changes(olds.map(saying), saying(text)))).toEqual([[], ['changed text']]);
});

test('event ids and keep-alive comments are no change, and a change of framing is one', () => {
  const olds = [stream('id: 1\ndata: {"a":1}\n\n'), stream(': ping\n\nid: 7\ndata: {"a":1}\n\n')];
  expect(changes(olds, stream('id: 3\ndata: {"a":1}\n\n'))).toEqual([]);
  expect(changes(olds, reply('{"a":1}'))).toEqual(['changed header content-type', 'changed body']);
});

test('a new field is seen beside one that comes and goes, but a new key is not among keys that are ids', () => {
  const against = (...bodies) =>
    changes(
      bodies.slice(1).map((body) => reply(body)),
      reply(bodies[0]),
    );
  const olds = ['{"r":{"a":1}}', '{"r":{"a":1,"cached":true}}'];
  expect(against('{"r":{"a":1,"cached":true}}', ...olds)).toEqual([]);
  expect(against('{"r":{"a":1,"leak":1}}', ...olds)).toEqual(['added r.leak']);
  expect(against('{"r":{"j3":1}}', '{"r":{"j1":1}}', '{"r":{"j2":1}}')).toEqual([]);
});

test('of a list that is shuffled, only the order is masked', () => {
  const olds = ['{"l":["a","b"]}', '{"l":["b","a"]}'].map((body) => reply(body));
  expect(['{"l":["b","a"]}', '{"l":["a","z"]}'].map((body) => changes(olds, reply(body)))).toEqual([[], ['changed l']]);
});

test('a session id may have any form, but must be there', () => {
  const issuing = (...ids) => exchange(pingDraft(), { body: '{}', headers: ids.map((id) => ['Mcp-Session-Id', id]) });
  const olds = [issuing(`session_${ID(1)}`), issuing(`session_${ID(2)}`)];
  expect([changes(olds, issuing('a~b')), changes(olds, issuing())]).toEqual([[], ['removed header mcp-session-id']]);
});

test("a standing stream's first event is not compared", () => {
  const opened = (body) => ({ ...stream(body), request: { ...stream(body).request, method: 'GET' } });
  expect(changes([opened(''), opened('')], opened('id: 1\ndata: \n\n'))).toEqual([]);
});

test('a stream that was held open without headers, and is now refused, is a change', () => {
  const held = { ...reply(''), reply: undefined, failure: { kind: 'timeout' as const, message: '' } };
  const walk = (one) => new Map([[STREAM, one]]);
  const compared = (status) => paired([walk(held), walk(held)], walk(exchange(pingDraft(), { status }))).replies;
  expect(compared(405).flatMap(({ olds, fresh }) => changes(olds, fresh))).toContain('changed status');
  expect(compared(200)).toEqual([]);
});

test.each([150, 100_000])('a change %i levels down is seen', (depth) => {
  const nested = (value) => reply(`{"a":${'['.repeat(depth)}${value}${']'.repeat(depth)}}`);
  expect(changes([nested(1), nested(1)], nested(2))).toHaveLength(1);
});

test('an ignored place may name every entry of a list', () => {
  const list = (text) => reply(`{"t":[{"name":"x","about":"${text}"}]}`);
  expect(changes([list('one'), list('one')], list('two'), ['t[*].about'])).toEqual([]);
});

test('a steady body is reported exactly when its bytes change', async () => {
  const keys = fc.constantFrom('a', 'b', 'name', 'a.b', '', '0');
  const bodies = fc.oneof(
    fc.string({ maxLength: 4 }),
    fc
      .tuple(fc.anything({ key: keys, maxDepth: 2, maxKeys: 2, values: [fc.constantFrom(0, 'a', null)] }), fc.nat(1))
      .map(([value, indent]) => JSON.stringify(value, null, indent)),
  );
  await fc.assert(
    fc.property(
      bodies,
      bodies,
      (old, fresh) => changes([reply(old), reply(old)], reply(fresh)).length > 0 === (old !== fresh),
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test('rules flip in each direction, and a fault that both builds have does not', () => {
  const found = (...rules) => rules.map((rule) => ({ rule, level: 'violation' }));
  const old = {
    passed: ['broken'],
    findings: [...found('mended', 'shared', 'hidden'), { rule: 'grown', level: 'advice' }],
  };
  const fresh = { passed: ['mended'], findings: found('broken', 'shared', 'grown', 'novel') };
  expect(ruleFlips(old, fresh)).toEqual({ broke: ['broken', 'grown'], fixed: ['mended'], appeared: ['novel'] });
});
