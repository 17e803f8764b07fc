import type { Exchange, HeaderLine } from '../../core/exchange.ts';
import { META } from '../../core/protocol.ts';
import { type Draft, initialize, initialized, legacyRequest } from '../../core/requests.ts';
import { exchange, modern } from './traces.ts';

const LEGACY = '2025-11-25';
const CACHEABLE = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
const sessionLine = (id?: string): HeaderLine[] => (id ? [['Mcp-Session-Id', id]] : []);
type More = Partial<Exchange>;

export const refusal = (draft: Draft, status: number, code: number, message: string, more: More = {}) =>
  exchange(draft, { status, error: { code, message } }, more);

export const discovery = (result = {}, more: More = {}) =>
  exchange(
    modern('server/discover'),
    { result: { ...CACHEABLE, supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, ...result } },
    more,
  );

export const legacyDiscovery = (more: More = {}) =>
  refusal(modern('server/discover'), 400, -32000, 'Server not initialized', more);

export const tool = (name: string, more = {}) => ({ name, inputSchema: { type: 'object' }, ...more });

export const toolList = (tools = [tool('search')], more: More = {}) =>
  exchange(modern('tools/list'), { result: { ...CACHEABLE, tools } }, more);

export const handshake = (id?: string, result = {}, more: More = {}) =>
  exchange(
    initialize(1, LEGACY),
    {
      headers: sessionLine(id),
      result: { protocolVersion: LEGACY, capabilities: {}, serverInfo: { name: 'shop', version: '1' }, ...result },
    },
    more,
  );

export const ready = (id?: string, more: More = {}) =>
  exchange(initialized({ version: LEGACY, id }), { status: 202 }, more);
export const pingDraft = (id?: string) => legacyRequest(2, { version: LEGACY, id }, 'ping');
export const ping = (id?: string, more: More = {}) => exchange(pingDraft(id), { result: {} }, more);
export const lostPing = (id: string, more: More = {}) => refusal(pingDraft(id), 404, -32001, 'Session not found', more);

const FILTER = { toolsListChanged: true };

/** A subscription that is acknowledged at once, and may hear a change 100 ms later. */
export function subscription({ acknowledged = true, hears = false, ending = 'open' }, more: More = {}): Exchange {
  const event = (method: string, params = {}) =>
    `data: ${JSON.stringify({ jsonrpc: '2.0', method, params: { ...params, _meta: { [META.subscriptionId]: 1 } } })}\n\n`;
  const opening = acknowledged ? event('notifications/subscriptions/acknowledged', { notifications: FILTER }) : '';
  const body = opening + (hears ? event('notifications/tools/list_changed') : '');
  const chunks = [{ afterMs: 1, upTo: opening.length }, ...(hears ? [{ afterMs: 100, upTo: body.length }] : [])];
  return {
    ...exchange(modern('subscriptions/listen', { params: { notifications: FILTER } }), {}),
    reply: { status: 200, headers: [['Content-Type', 'text/event-stream']], body, ending, chunks },
    durationMs: 3000,
    ...more,
  };
}

const confirm = (more = {}) => modern('tools/call', { params: { name: 'confirm', arguments: {}, ...more } });
export const minted = (requestState: string, more: More = {}) =>
  exchange(confirm(), { result: { resultType: 'input_required', requestState } }, more);
export const redeemed = (requestState: string, more: More = {}) =>
  exchange(confirm({ requestState }), { result: { resultType: 'complete', content: [] } }, more);
export const unredeemed = (requestState: string, more: More = {}) =>
  refusal(confirm({ requestState }), 400, -32602, 'Invalid requestState', more);

/** The same exchange over stdio, in the named process. */
export function onStdio(conversation: string, { request, reply, ...rest }: Exchange, more: More = {}): Exchange {
  return {
    ...rest,
    transport: 'stdio',
    conversation,
    request: { ...request, url: 'stdio:', headers: [] },
    reply: reply && { ...reply, status: 0, headers: [], body: `${reply.body}\n` },
    ...more,
  };
}
