import { createServer, type IncomingMessage, type Server } from 'node:http';
import { json as readJson } from 'node:stream/consumers';
import {
  type Answer,
  type BehaviourId,
  json,
  LEGACY_VERSIONS,
  noSession,
  SPECIMENS,
  type Specimen,
} from './behaviours.ts';

interface Message {
  id?: unknown;
  method?: string;
  params?: { protocolVersion?: string; uri?: string; arguments?: { text?: unknown }; _meta?: Record<string, unknown> };
}

/** One specimen as one client has left it. */
interface State {
  specimen: Specimen;
  sessions: Set<unknown>;
  isRolledBack: boolean;
}

const IDENTITY = { name: 'mcp-lab-gauntlet', version: '1' };
const CAPABILITIES = { tools: {}, prompts: {}, resources: {} };
const ECHO = {
  name: 'echo',
  description: 'Returns its text.',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
};

function resultOf({ method, params }: Message): object | undefined {
  const text = JSON.stringify({ text: params?.arguments?.text });
  return new Map<unknown, object>([
    ['ping', {}],
    ['tools/list', { tools: [ECHO] }],
    ['tools/call', { content: [{ type: 'text', text }] }],
    ['prompts/list', { prompts: [] }],
    ['prompts/get', { messages: [] }],
    ['resources/list', { resources: [] }],
    ['resources/templates/list', { resourceTemplates: [] }],
    ['resources/read', { contents: [{ uri: params?.uri, text: '' }] }],
  ]).get(method);
}

const unknownMethod = (status: number, id: unknown): Answer =>
  json(status, { id, error: { code: -32601, message: 'Method not found' } });

function answerModern(state: State, message: Message): Answer {
  const { id, method } = message;
  const refuse = state.isRolledBack ? noSession : state.specimen.toModern;
  if (refuse) return refuse(id);
  if (id === undefined) return { status: 202, body: '' };
  const result =
    method === 'server/discover'
      ? { supportedVersions: ['2026-07-28'], capabilities: CAPABILITIES }
      : resultOf(message);
  if (result === undefined) return unknownMethod(404, id);
  state.isRolledBack = method === 'tools/call' && state.specimen.endsAfterCall === 'modern-era';
  const _meta = { 'io.modelcontextprotocol/serverInfo': IDENTITY };
  return json(200, { id, result: { ...result, resultType: 'complete', ttlMs: 0, cacheScope: 'private', _meta } });
}

function answerInitialize({ specimen, sessions }: State, { id, params }: Message): Answer {
  const proposed = String(params?.protocolVersion);
  const known = LEGACY_VERSIONS.includes(proposed) ? proposed : LEGACY_VERSIONS.at(-1);
  const session = crypto.randomUUID();
  sessions.add(session);
  const result = {
    protocolVersion: specimen.select?.(proposed) ?? known,
    capabilities: CAPABILITIES,
    serverInfo: IDENTITY,
  };
  return json(200, { id, result }, { 'Mcp-Session-Id': session });
}

/** It overlooks a client's mistakes, since the rules judge those from the wire. */
function answer(state: State, { method, headers }: IncomingMessage, message: Message): Answer {
  const session = headers['mcp-session-id'];
  if (method === 'DELETE') return { status: state.sessions.delete(session) ? 200 : 404, body: '' };
  if (method !== 'POST') return { status: 405, headers: { Allow: 'POST, DELETE' }, body: '' };
  if (message.method === 'initialize') return answerInitialize(state, message);
  if (message.params?._meta?.['io.modelcontextprotocol/protocolVersion']) return answerModern(state, message);
  if (session === undefined) return noSession();
  if (!state.sessions.has(session))
    return json(404, { id: null, error: { code: -32001, message: 'Session not found' } });
  if (message.id === undefined || message.method === undefined) return { status: 202, body: '' };
  if (message.method === 'tools/call' && state.specimen.endsAfterCall === 'session') state.sessions.delete(session);
  const result = resultOf(message);
  return result ? json(200, { id: message.id, result }) : unknownMethod(200, message.id);
}

/** Serves every specimen, at `/BEHAVIOUR/ANYTHING`. Each such path has a state of its own. */
export function createGauntlet(): Server {
  const states = new Map<string, State>();
  return createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const [path = ''] = (request.url ?? '').split('?');
    const id = path.split('/')[1] ?? '';
    if (!Object.hasOwn(SPECIMENS, id)) return void response.writeHead(404).end();
    const state = states.get(path) ?? {
      specimen: SPECIMENS[id as BehaviourId],
      sessions: new Set(),
      isRolledBack: false,
    };
    states.set(path, state);
    const message = ((await readJson(request).catch(() => undefined)) ?? {}) as Message;
    const { status, headers, body } = answer(state, request, message);
    response.writeHead(status, headers).end(body);
  });
}
