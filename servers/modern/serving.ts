import { randomUUID } from 'node:crypto';
import { appendFileSync, watch } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { NodeStreamableHTTPServerTransport, toNodeHandler, toWebRequest } from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest, type McpHttpHandler, type McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { RequestHandler } from 'express';
import { MCP_PATH, SESSION_NOT_FOUND, serveHttp } from '../http.ts';
import { sessionStore } from '../recent.ts';
import type { Serving } from '../serving.ts';
import { settings } from '../settings.ts';
import { createServer } from './server.ts';

type Fetch = McpHttpHandler['fetch'];

/** A server that serves one connection announces changes on it. */
function createConnectedServer(): McpServer {
  return createServer((server) => server.server.sendToolListChanged());
}

/** Replicas share changes by touching a file that all of them watch. */
function joinChangeBus(onChange: () => void): () => unknown {
  const file = settings.changeBus;
  if (!file) return onChange;
  appendFileSync(file, '');
  watch(file, onChange);
  return () => utimes(file, new Date(), new Date());
}

function sdkHandler(legacy: 'stateless' | 'reject'): Fetch {
  const publish = joinChangeBus(() => handler.notify.toolsChanged());
  const handler = createMcpHandler(({ era }) => createServer(era === 'modern' ? publish : undefined), { legacy });
  return handler.fetch;
}

function withLegacySessions(modernLane: RequestHandler): RequestHandler {
  const sessions = sessionStore<NodeStreamableHTTPServerTransport>();

  async function open(): Promise<NodeStreamableHTTPServerTransport> {
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id): void => sessions.keep(id, transport),
      onsessionclosed: (id): void => void sessions.entries.delete(id),
    });
    await createConnectedServer().connect(transport);
    return transport;
  }

  return async (request, response, next) => {
    const { body } = request;
    if (!(await isLegacyRequest(await toWebRequest(request, body), body))) return modernLane(request, response, next);
    const id = request.get('Mcp-Session-Id');
    const transport = id ? sessions.use(id) : await open();
    return transport ? transport.handleRequest(request, response, body) : response.status(404).json(SESSION_NOT_FOUND);
  };
}

/** The specimen's fault: modern lists go out in their legacy shape. */
function withUnmigratedLists(correct: Fetch): Fetch {
  return async (request, options) => {
    const response = await correct(request, options);
    const isList = request.headers.get('Mcp-Method')?.endsWith('/list');
    if (!isList || !response.ok || !response.headers.get('Content-Type')?.includes('json')) return response;
    const message = await response.json();
    for (const field of ['resultType', 'ttlMs', 'cacheScope']) delete message.result?.[field];
    return Response.json(message);
  };
}

function forExpress(fetch: Fetch): RequestHandler {
  const handle = toNodeHandler({ fetch });
  return (request, response) => handle(request, response, request.body);
}

function serve(handler: RequestHandler): void {
  serveHttp((app) => app.all(MCP_PATH, handler));
}

export const dual: Serving = {
  http: () => serve(forExpress(sdkHandler('stateless'))),
  stdio: () => serveStdio(createConnectedServer),
};
export const modern: Serving = {
  http: () => serve(forExpress(sdkHandler('reject'))),
  stdio: () => serveStdio(createConnectedServer, { legacy: 'reject' }),
};
export const dualSessions: Serving = { http: () => serve(withLegacySessions(forExpress(sdkHandler('reject')))) };
export const halfMigrated: Serving = { http: () => serve(forExpress(withUnmigratedLists(sdkHandler('stateless')))) };
