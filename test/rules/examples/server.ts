import type { Exchange } from '../../../core/exchange.ts';
import { withHeader } from '../../../core/headers.ts';
import { META } from '../../../core/protocol.ts';
import { type Draft, endSession, initialize, legacyRequest, openStream } from '../../../core/requests.ts';
import { FOREIGN_ORIGIN } from '../../../core/rules/server/browsers.ts';
import {
  discovery,
  handshake,
  legacyDiscovery,
  ping,
  pingDraft,
  ready,
  refusal,
  subscription,
  tool,
  toolList,
} from '../../support/fleet-traces.ts';
import { exchange, inOrder, modern, type RuleExample } from '../../support/traces.ts';

const WRONG = { deliberate: 'on purpose', conversation: 'wrong' };
const COMPLETE = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
const SESSION = { version: '2025-11-25', id: 'a' };

type Edit = (last: Exchange) => void;
const swap =
  (from: string | RegExp, to: string): Edit =>
  ({ reply }) => {
    reply.body = reply.body.replace(from, to);
  };
const status =
  (code: number): Edit =>
  ({ reply }) => {
    reply.status = code;
  };
const header =
  (name: string, value?: string): Edit =>
  ({ reply }) => {
    reply.headers = withHeader(reply.headers, name, value);
  };
const answer =
  (instead: Parameters<typeof exchange>[1]): Edit =>
  (last) => {
    last.reply = exchange(last.request, instead).reply;
  };

/** The edit is to the last exchange. */
const example = (rule: string, exchanges: () => Exchange[], edit: Edit): RuleExample => ({
  rule,
  passes: () => inOrder(...exchanges()),
  edit: (trace) => edit(trace.at(-1)),
});
const afterDiscovery = (rule: string, last: () => Exchange, edit: Edit) =>
  example(rule, () => [discovery(), last()], edit);
const inSession = (rule: string, last: () => Exchange, edit: Edit) =>
  example(rule, () => [handshake('a'), ready('a'), ping('a'), last()], edit);

const withLine = (draft: Draft, name: string, value?: string) => ({
  ...draft,
  headers: withHeader(draft.headers, name, value),
});
const offer = (proposed: string, selected: string, more = {}) => ({
  ...handshake(undefined, { protocolVersion: selected }, { conversation: proposed, ...more }),
  request: exchange(initialize(1, proposed), {}).request,
});
const modernOnly = () =>
  exchange(initialize(1, '2025-11-25'), {
    status: 400,
    error: { code: -32022, message: 'No', data: { supported: ['2026-07-28'], requested: '2025-11-25' } },
  });
const read = (uri: string) => modern('resources/read', { params: { uri } });
const call = (capabilities = {}) => modern('tools/call', { params: { name: 'search' }, capabilities });
const page = (name: string, cursor?: string, nextCursor?: string) =>
  exchange(modern('tools/list', { params: { cursor } }), { result: { ...COMPLETE, tools: [tool(name)], nextCursor } });

function fromPage(): Exchange {
  const { request, reply, ...rest } = handshake('a');
  reply.headers.push(['Access-Control-Allow-Origin', '*'], ['Access-Control-Expose-Headers', 'mcp-session-id']);
  return { ...rest, reply, request: { ...request, ...withLine(request, 'Origin', 'https://app.example') } };
}

const preflight = () =>
  exchange(
    {
      method: 'OPTIONS',
      body: '',
      headers: [
        ['Origin', 'https://app.example'],
        ['Access-Control-Request-Headers', 'mcp-session-id'],
      ],
    },
    {
      status: 204,
      headers: [
        ['Access-Control-Allow-Origin', '*'],
        ['Access-Control-Allow-Headers', 'Mcp-Session-Id'],
      ],
    },
  );

export const examples: RuleExample[] = [
  example(
    'discovery/blocks-fallback',
    () => [handshake(undefined, {}, { conversation: 'a' }), legacyDiscovery()],
    answer({ status: 500 }),
  ),
  example(
    'discovery/implemented',
    () => [toolList(undefined, { instance: 'a' }), discovery({}, { instance: 'a' })],
    answer({ status: 404, error: { code: -32601, message: 'Method not found' } }),
  ),

  example(
    'negotiation/invented-version',
    () => [offer('2026-01-01', '2025-11-25', WRONG)],
    swap('2025-11-25', '2026-01-01'),
  ),
  example(
    'negotiation/echo',
    () => [offer('2025-11-25', '2025-06-18'), offer('2025-06-18', '2025-06-18')],
    swap('2025-06-18', '2025-03-26'),
  ),
  example(
    'negotiation/counter-offer',
    () => [offer('2025-06-18', '2025-06-18'), offer('2025-11-25', '2025-06-18')],
    answer({ error: { code: -32602, message: 'Unsupported protocol version' } }),
  ),
  example(
    'negotiation/newer-offer',
    () => [offer('2024-11-05', '2024-11-05'), offer('2025-06-18', '2024-11-05')],
    swap('2024-11-05', '2025-11-25'),
  ),
  inSession(
    'negotiation/version-header',
    () => refusal(withLine(pingDraft('a'), 'MCP-Protocol-Version', '2026-01-01'), 400, -32000, 'No', WRONG),
    answer({ result: {} }),
  ),
  afterDiscovery(
    'negotiation/name-versions',
    modernOnly,
    answer({ status: 400, error: { code: -32600, message: 'No' } }),
  ),

  example(
    'session/second-client',
    () => [offer('2025-11-25', '2025-11-25'), offer('2025-06-18', '2025-06-18')],
    answer({ status: 400, error: { code: -32600, message: 'Invalid Request: Server already initialized' } }),
  ),
  example('session/id-format', () => [handshake('a')], header('Mcp-Session-Id', 'a b')),
  inSession('session/not-found', () => refusal(pingDraft('b'), 404, -32001, 'No', WRONG), status(400)),
  inSession('session/required', () => refusal(pingDraft(), 400, -32000, 'No', WRONG), status(500)),
  inSession('session/end', () => exchange(endSession(SESSION), {}), status(500)),
  example('session/stray-id', () => [legacyDiscovery()], header('Mcp-Session-Id', 'a')),

  example('cors/preflight', () => [fromPage(), preflight()], status(401)),
  example('cors/expose-session', () => [fromPage()], header('Access-Control-Expose-Headers')),
  afterDiscovery(
    'http/origin',
    () => exchange(withLine(modern('server/discover'), 'Origin', FOREIGN_ORIGIN), { status: 403 }, WRONG),
    (last) => Object.assign(last, { reply: discovery().reply }),
  ),
  example('http/content-type', () => [discovery()], header('Content-Type', 'text/plain')),
  example('http/notification', () => [handshake(), ready()], status(200)),
  inSession('http/get-stream', () => exchange(openStream(SESSION), { status: 405 }), status(404)),
  example(
    'http/modern-only-get',
    () => [discovery(), modernOnly(), exchange(openStream(), { status: 405 }, WRONG)],
    status(404),
  ),
  example('jsonrpc/response', () => [discovery()], swap('"id":1', '"id":"1"')),
  afterDiscovery(
    'jsonrpc/malformed-request',
    () => refusal({ ...modern('ping'), body: 'null' }, 400, -32600, 'No', WRONG),
    answer({ status: 500 }),
  ),

  afterDiscovery(
    'modern/envelope',
    () =>
      refusal(modern('tools/list', { params: { _meta: { [META.clientCapabilities]: 0 } } }), 400, -32602, 'No', WRONG),
    status(200),
  ),
  afterDiscovery(
    'modern/header-validation',
    () => refusal(withLine(modern('tools/list'), 'Mcp-Method'), 400, -32020, 'No', WRONG),
    swap('-32020', '-32600'),
  ),
  afterDiscovery(
    'modern/header-decoding',
    () => ({
      ...discovery({}, WRONG),
      request: exchange(withLine(modern('server/discover'), 'Mcp-Method', ' server/discover '), {}).request,
    }),
    answer({ status: 400, error: { code: -32020, message: 'No' } }),
  ),
  afterDiscovery(
    'modern/unsupported-version',
    () =>
      exchange(
        modern('server/discover', { version: '2099-01-01' }),
        {
          status: 400,
          error: { code: -32022, message: 'No', data: { supported: ['2026-07-28'], requested: '2099-01-01' } },
        },
        WRONG,
      ),
    swap('"supported"', '"versions"'),
  ),
  afterDiscovery('modern/unknown-method', () => refusal(modern('ping'), 404, -32601, 'No', WRONG), status(200)),
  afterDiscovery(
    'modern/removed-method',
    () => refusal(modern('ping'), 404, -32601, 'No', WRONG),
    answer({ result: COMPLETE }),
  ),
  afterDiscovery(
    'modern/missing-resource',
    () => refusal(read('mcp-lab-absent://a'), 200, -32602, 'No'),
    swap('-32602', '-32002'),
  ),
  afterDiscovery('modern/error-codes', () => refusal(call(), 200, -32603, 'No'), swap('-32603', '-32050')),
  afterDiscovery('modern/result-type', toolList, swap('"resultType":"complete",', '')),
  afterDiscovery('modern/cache-hints', toolList, swap('"ttlMs":0', '"ttlMs":-1')),
  afterDiscovery(
    'modern/input-required',
    () =>
      exchange(call({ elicitation: {} }), {
        result: { resultType: 'input_required', inputRequests: { a: { method: 'elicitation/create' } } },
      }),
    swap('elicitation/create', 'roots/list'),
  ),
  afterDiscovery('modern/subscription', () => subscription({}), swap('subscriptionId":1', 'subscriptionId":2')),
  afterDiscovery(
    'modern/stream-messages',
    () =>
      exchange(modern('tools/list'), {
        headers: [['Content-Type', 'text/event-stream']],
        body: `data: ${toolList().reply.body}\n\n`,
      }),
    swap(/^/, 'data: {"jsonrpc":"2.0","id":9,"method":"roots/list"}\n\n'),
  ),
  afterDiscovery(
    'modern/tool-headers',
    () =>
      toolList([
        tool('search', {
          inputSchema: { type: 'object', properties: { n: { type: 'integer', 'x-mcp-header': 'N' } } },
        }),
      ]),
    swap('integer', 'number'),
  ),

  example('result/required-fields', () => [discovery()], swap('supportedVersions', 'protocolVersions')),
  afterDiscovery(
    'result/tool-call',
    () => exchange(call(), { result: { resultType: 'complete', content: [] } }),
    swap('content', 'output'),
  ),
  example(
    'result/paging',
    () => [page('a', undefined, '1'), page('b', '1')],
    (last) => Object.assign(last, page('a', '1', '1')),
  ),
  example('result/field-types', () => [discovery(), toolList()], swap('"tools":', '"nextCursor":null,"tools":')),
  example(
    'negotiation/agreed-version',
    () => [handshake('a'), ping('a')],
    answer({ status: 400, error: { code: -32000, message: 'Unsupported version' } }),
  ),
  inSession('result/ping', () => ping('a'), answer({ error: { code: -32601, message: 'No' } })),
  example('result/undeclared-tools', () => [toolList(), discovery()], swap('"tools":{}', '')),
  example(
    'result/tools-on-one-lane',
    () => [
      handshake(undefined, { capabilities: { tools: {} } }),
      ready(),
      exchange(legacyRequest(2, { version: '2025-11-25' }, 'tools/list'), { result: { tools: [tool('search')] } }),
      discovery(),
      toolList(),
    ],
    swap(/\[.*\]/, '[]'),
  ),
  afterDiscovery('result/advertised', toolList, answer({ status: 404, error: { code: -32601, message: 'No' } })),
];
