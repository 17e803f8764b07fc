import { withHeader } from '../../core/headers.ts';
import { initialize, initialized, legacyRequest } from '../../core/requests.ts';
import { exchange, inOrder, modern } from '../support/traces.ts';

/** As a program other than the lab would send them. */
export const byHost = (...exchanges) =>
  inOrder(...exchanges).map((one) => ({
    ...one,
    request: { ...one.request, body: one.request.body.replace('"mcp-lab-script"', '"host"') },
  }));

export const hello = (proposed, selected = proposed, id?: string) =>
  exchange(initialize(0, proposed), {
    result: { protocolVersion: selected, capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1' } },
    headers: id ? [['Mcp-Session-Id', id]] : [],
  });
export const ready = (version, id?: string) => exchange(initialized({ version, id }), { status: 202 });
export const listTools = (version, id?: string, answer: object = { result: { tools: [] } }) =>
  exchange(legacyRequest(1, { version, id }, 'tools/list'), answer);
export const legacyJourney = (proposed, selected = proposed, id?: string) => [
  hello(proposed, selected, id),
  ready(selected, id),
  listTools(selected, id),
];

const CACHEABLE = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
const _meta = { 'io.modelcontextprotocol/serverInfo': { name: 'shop', version: '2' } };
export const DISCOVERED = { result: { ...CACHEABLE, _meta, supportedVersions: ['2026-07-28'], capabilities: {} } };
export const discover = (answer: object = DISCOVERED) => exchange(modern('server/discover'), answer);
export const modernList = (answer: object = { result: { ...CACHEABLE, _meta, tools: [] } }) =>
  exchange(modern('tools/list'), answer);

export const NO_SESSION = {
  status: 400,
  error: { code: -32000, message: 'Bad Request: No valid session ID provided' },
};
export const GONE = { status: 404, error: { code: -32001, message: 'Session not found' } };

export function setHeader({ request }, name, value?: string) {
  request.headers = withHeader(request.headers, name, value);
}

export function editBody({ request }, edit) {
  const message = JSON.parse(request.body);
  edit(message);
  request.body = JSON.stringify(message);
}

/** Puts another exchange in the place, and at the time, of one in the trace. */
export function replace(trace, at, other) {
  trace[at] = { ...byHost(other)[0], startedAt: trace[at].startedAt };
}
