import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareReplies } from '../../core/diff/compare.ts';
import { ruleFlips } from '../../core/diff/flips.ts';
import { pingDraft } from '../support/fleet-traces.ts';
import { exchange } from '../support/traces.ts';

const reply = (body: string, type = 'application/json') =>
  exchange(pingDraft(), { body, headers: [['Content-Type', type]] });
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
])('beside the volatile part of %j, a change is still seen', (olds, same, changed) => {
  const saying = (text) => reply(JSON.stringify({ text }));
  expect([same, changed].map((text) => changes(olds.map(saying), saying(text)))).toEqual([[], ['changed text']]);
});

test('event ids and keep-alive comments are no change, and a change of framing is one', () => {
  const olds = [stream('id: 1\ndata: {"a":1}\n\n'), stream(': ping\n\nid: 7\ndata: {"a":1}\n\n')];
  expect(changes(olds, stream('id: 3\ndata: {"a":1}\n\n'))).toEqual([]);
  expect(changes(olds, reply('{"a":1}'))).toEqual(['changed header content-type', 'changed body']);
});

test.each([150, 100_000])('a change %i levels down is seen', (depth) => {
  const nested = (value) => reply(`{"a":${'['.repeat(depth)}${value}${']'.repeat(depth)}}`);
  expect(changes([nested(1), nested(1)], nested(2))).toHaveLength(1);
});

test('an ignored place may name every entry of a list', () => {
  const list = (text) => reply(`{"t":[{"name":"x","about":"${text}"}]}`);
  expect(changes([list('one'), list('one')], list('two'), ['t[*].about'])).toEqual([]);
});

test('a steady body is reported exactly when its bytes change', () => {
  const keys = fc.constantFrom('a', 'b', 'name', 'a.b', '', '0');
  const bodies = fc.oneof(
    fc.string({ maxLength: 4 }),
    fc
      .tuple(fc.anything({ key: keys, maxDepth: 2, maxKeys: 2, values: [fc.constantFrom(0, 'a', null)] }), fc.nat(1))
      .map(([value, indent]) => JSON.stringify(value, null, indent)),
  );
  fc.assert(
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
