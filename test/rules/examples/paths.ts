import type { Exchange } from '../../../core/exchange.ts';
import {
  discovery,
  handshake,
  legacyDiscovery,
  lostPing,
  minted,
  onStdio,
  ping,
  pingDraft,
  ready,
  redeemed,
  refusal,
  subscription,
  tool,
  toolList,
  unredeemed,
} from '../../support/fleet-traces.ts';
import { exchange, inOrder, modern, type RuleExample } from '../../support/traces.ts';

/** An example whose edit gives one exchange the reply of another. */
function replacing(rule: string, passes: () => Exchange[], position: number, other: Exchange): RuleExample {
  return {
    rule,
    passes: () => inOrder(...passes()),
    edit: (trace) => void Object.assign(trace[position], { reply: other.reply }),
  };
}

function changing(rule: string, passes: () => Exchange[], positions: number[], change: object): RuleExample {
  const edit = (trace: Exchange[]) => positions.forEach((position) => void Object.assign(trace[position], change));
  return { rule, passes: () => inOrder(...passes()), edit };
}

const thrice = (one: () => Exchange) => () => [one(), one(), one()];
const answered = (answer) => exchange(modern('server/discover'), answer);
const [a, b] = [{ instance: 'a' }, { instance: 'b' }];
const unknownMethod = () => refusal(modern('no/such'), 404, -32601, 'Method not found');
const stdioLegacy = () => [
  onStdio('first', handshake()),
  onStdio('second', refusal(modern('server/discover'), 200, -32601, 'Method not found')),
];

export const examples: RuleExample[] = [
  replacing('path/redirect', () => [discovery()], 0, answered({ status: 302, headers: [['Location', '/mcp/']] })),
  {
    rule: 'path/reply-header',
    passes: () => inOrder(handshake('s1'), ready('s1')),
    edit: (trace) => void trace[0].reply.headers.push(['Mcp-Session-Id', 's1']),
  },
  {
    rule: 'path/request-header',
    passes: () => [discovery({}, { arrived: modern('server/discover').headers.slice(2) })],
    edit: (trace) => void trace[0].arrived.pop(),
  },
  replacing('path/replaced-error', () => [discovery(), unknownMethod()], 1, answered({ status: 404, body: '<html>' })),
  replacing(
    'path/gateway-version',
    () => [discovery(), toolList()],
    1,
    refusal(modern('tools/list'), 400, -32000, 'Unsupported protocol version: 2026-07-28'),
  ),
  replacing('path/buffered-stream', () => [discovery(), subscription({})], 1, subscription({ acknowledged: false })),
  changing('path/idle-stream-cut', () => [subscription({}), subscription({})], [0, 1], {
    reply: subscription({ ending: 'cut' }).reply,
  }),

  replacing('fleet/session-affinity', () => [handshake('s1'), ready('s1'), ping('s1'), ping('s1')], 2, lostPing('s1')),
  replacing('fleet/mixed-eras', thrice(discovery), 1, legacyDiscovery()),
  replacing('fleet/mixed-versions', thrice(handshake), 1, handshake(undefined, { protocolVersion: '2025-06-18' })),
  replacing(
    'fleet/mixed-sessions',
    () => [handshake(), ready(), ping()],
    2,
    refusal(pingDraft(), 400, -32000, 'Mcp-Session-Id header is required'),
  ),
  replacing('fleet/failing-instance', thrice(discovery), 1, answered({ status: 502, body: 'Bad Gateway' })),
  replacing('fleet/mixed-features', thrice(toolList), 1, toolList([tool('search'), tool('buy')])),
  replacing(
    'fleet/request-state',
    () => [minted('one', a), redeemed('one', a), minted('two', a), redeemed('two', b)],
    3,
    unredeemed('two'),
  ),
  replacing(
    'fleet/change-notifications',
    () => [subscription({ hears: true }, a), subscription({ hears: true }, b)],
    1,
    subscription({}),
  ),

  {
    rule: 'stdio/stdout-noise',
    passes: () => [onStdio('only', handshake())],
    edit: ([{ reply }]) => void Object.assign(reply, { body: `Server started\n${reply.body}` }),
  },
  changing('stdio/exit-on-discover', stdioLegacy, [1], {
    reply: undefined,
    failure: { kind: 'exited', message: 'The server exited with code 1.' },
    exit: { code: 1, signal: null, stderr: 'expected initialize' },
  }),
  changing('stdio/silent-on-discover', stdioLegacy, [1], {
    reply: undefined,
    durationMs: 5000,
    failure: { kind: 'timeout', message: 'No response.' },
  }),
  replacing(
    'stdio/late-discover',
    () => [onStdio('only', discovery(), { durationMs: 6000 }), onStdio('only', handshake(), { durationMs: 6000 })],
    1,
    onStdio('only', refusal(handshake().request, 400, -32022, 'This connection uses 2026-07-28')),
  ),
];
