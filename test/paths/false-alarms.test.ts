import { expect, test } from 'vitest';
import { decodeTrace } from '../../core/decode.ts';
import { judge } from '../../core/judge.ts';
import { FLEET_RULES } from '../../core/rules/fleet/index.ts';
import { PATH_RULES } from '../../core/rules/path/index.ts';
import { STDIO_RULES } from '../../core/rules/stdio/index.ts';
import * as seen from '../support/fleet-traces.ts';
import { exchange, inOrder, modern } from '../support/traces.ts';

const { discovery, legacyDiscovery, handshake, ready, ping, lostPing, toolList, tool, subscription, onStdio } = seen;
const { minted, redeemed, unredeemed, refusal, pingDraft } = seen;
const [a, b] = [{ instance: 'a' }, { instance: 'b' }];

const faultsIn = (exchanges) =>
  judge(decodeTrace(inOrder(...exchanges)), [...STDIO_RULES, ...PATH_RULES, ...FLEET_RULES])
    .findings.filter(({ level }) => level !== 'advice')
    .map(({ rule }) => rule);

const elsewhere = (one) => ({ ...one, request: { ...one.request, url: 'http://127.0.0.1:4000/mcp' } });
const call = (answer, headers = []) => {
  const draft = modern('tools/call', { params: { name: 'search', arguments: { region: 'north' } } });
  return exchange({ ...draft, headers: [...draft.headers, ...headers] }, answer);
};
const badParameter = { status: 400, error: { code: -32020, message: 'Mcp-Param-Region does not match the body' } };
const PROMPTS = { capabilities: { prompts: {} } };
const noSession = refusal(pingDraft(), 400, -32000, 'Mcp-Session-Id header is required');
const unanswered = (durationMs) => ({ reply: undefined, durationMs, failure: { kind: 'timeout', message: 'Late.' } });
const cut = (durationMs) => subscription({ ending: 'cut' }, { durationMs });

test.each([
  ['one server that was upgraded', [legacyDiscovery(), legacyDiscovery(), discovery(), discovery()]],
  ['two servers in one capture', [discovery(), elsewhere(legacyDiscovery()), discovery()]],
  ['an outage', [discovery(), exchange(modern('server/discover'), { status: 503, body: '<html>' }), discovery()]],
  ['a rate limit', [discovery(), exchange(modern('server/discover'), { status: 429, body: '<html>' }), discovery()]],
  [
    'a call that changes the tools',
    [toolList(), call({ result: {} }), toolList([tool('buy')]), call({ result: {} }), toolList()],
  ],
  [
    'an error that holds a date',
    [handshake(), exchange(handshake().request, { status: 400, body: 'Full at 2027-01-02' }), handshake()],
  ],
  [
    'a resource that is not found',
    [handshake('s'), refusal(pingDraft('s'), 404, -32002, 'No such resource'), ping('s')],
  ],
  [
    'sessions that differ only in logging',
    [handshake('s'), handshake('t', { capabilities: { logging: {} } }), handshake('u')],
  ],
  ['a session that expired', [handshake('s'), ready('s'), ping('s'), lostPing('s'), lostPing('s')]],
  ['a capture that starts in a dead session', [lostPing('s'), handshake('t'), ready('t')]],
  ['a capture without reply headers', [handshake(undefined, {}, { unseen: ['reply-headers'] }), noSession]],
  ['a client that leaves out its session id', [handshake('s'), noSession]],
  ['a client that leaves out a mirrored parameter', [discovery(), call(badParameter)]],
  ['a client that mirrors a wrong value', [discovery(), call(badParameter, [['Mcp-Param-Region', 'south']])]],
  [
    'a client that does not wait for its acknowledgement',
    [discovery(), subscription({ acknowledged: false }, { durationMs: 50 })],
  ],
  ['a server that is slow at everything', [discovery({}, { durationMs: 900 }), subscription({ acknowledged: false })]],
  ['a crash that cuts two streams at once', [cut(3000), cut(2990)]],
  ['a replica that refuses its own state', [minted('x', a), unredeemed('x', a), minted('y', a), unredeemed('y', b)]],
  ['a state that is redeemed twice', [minted('x'), redeemed('x'), unredeemed('x')]],
  [
    'a listener that left before the change',
    [subscription({ hears: true }, a), subscription({}, { ...b, durationMs: 50 })],
  ],
  ['a slow start', [onStdio('one', handshake(), { durationMs: 4000 }), onStdio('two', discovery(), unanswered(5000))]],
])('%s is no fault of the path, the fleet or stdio', (_, exchanges) => {
  expect(faultsIn(exchanges)).toEqual([]);
});

test.each([
  [
    'a correctly mirrored parameter that is refused',
    [call(badParameter, [['Mcp-Param-Region', 'north']])],
    'path/request-header',
  ],
  [
    'replies that change once, from instances with different names',
    [legacyDiscovery(a), discovery({}, b)],
    'fleet/mixed-eras',
  ],
  [
    'a session that another instance refuses',
    [handshake('s', {}, a), ready('s', a), lostPing('s', b)],
    'fleet/session-affinity',
  ],
  [
    'states that are refused by chance',
    [minted('x'), redeemed('x'), minted('y'), unredeemed('y')],
    'fleet/request-state',
  ],
  [
    'a fallback that is refused behind a late discovery',
    [
      onStdio('one', discovery(), { durationMs: 5000 }),
      onStdio('one', refusal(handshake().request, 400, -32022, 'No')),
    ],
    'stdio/late-discover',
  ],
  [
    'a capability that one session lacks',
    [handshake('s', PROMPTS), handshake('t'), handshake('u', PROMPTS)],
    'fleet/mixed-features',
  ],
])('%s is one', (_, exchanges, rule) => {
  expect(faultsIn(exchanges)).toEqual([rule]);
});
