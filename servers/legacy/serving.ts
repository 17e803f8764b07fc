import { randomUUID } from 'node:crypto';
import type { Request, Response } from 'express';
import type { SSEServerTransport } from 'sdk-2025-11-25/server/sse.js';
import type { StreamableHTTPServerTransport } from 'sdk-2025-11-25/server/streamableHttp.js';
import { errorBody, MCP_PATH, mcpHeadersOf, SESSION_NOT_FOUND, serveHttp } from '../http.ts';
import { sessionStore } from '../recent.ts';
import type { Serving } from '../serving.ts';
import { arrivedHeaders, createServer, type Sdk } from './server.ts';

const MESSAGES_PATH = '/messages';

function handOver(transport: StreamableHTTPServerTransport, request: Request, response: Response): Promise<void> {
  return arrivedHeaders.run(mcpHeadersOf(request), () => transport.handleRequest(request, response, request.body));
}

export function servingWithSessions(sdk: Sdk): Serving {
  const sessions = sessionStore<StreamableHTTPServerTransport>();

  async function open(): Promise<StreamableHTTPServerTransport> {
    const transport = new sdk.StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id): void => sessions.keep(id, transport),
    });
    const server = createServer(sdk);
    server.onclose = () => sessions.entries.delete(transport.sessionId ?? '');
    await server.connect(transport);
    return transport;
  }

  async function handle(request: Request, response: Response): Promise<unknown> {
    const id = request.get('Mcp-Session-Id');
    if (id) {
      const transport = sessions.use(id);
      return transport ? handOver(transport, request, response) : response.status(404).json(SESSION_NOT_FOUND);
    }
    if (request.body?.method === 'initialize') return handOver(await open(), request, response);
    return response.status(400).json(errorBody(-32000, 'Bad Request: No valid session ID provided'));
  }

  return {
    http: () => serveHttp((app) => app.all(MCP_PATH, handle)),
    stdio: () => createServer(sdk).connect(new sdk.StdioServerTransport()),
  };
}

export function servingStateless(sdk: Sdk): Serving {
  async function handle(request: Request, response: Response): Promise<unknown> {
    if (request.method !== 'POST') {
      return response.status(405).set('Allow', 'POST').json(errorBody(-32000, 'Method not allowed.'));
    }
    const server = createServer(sdk, { listChanged: false });
    const transport = new sdk.StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on('close', () => void server.close());
    await server.connect(transport);
    return handOver(transport, request, response);
  }
  return { http: () => serveHttp((app) => app.all(MCP_PATH, handle)) };
}

export function servingHttpSse(sdk: Sdk, Transport: typeof SSEServerTransport): Serving {
  const sessions = sessionStore<SSEServerTransport>();

  function openStream(_request: Request, response: Response): Promise<void> {
    const transport = new Transport(MESSAGES_PATH, response);
    sessions.keep(transport.sessionId, transport);
    response.on('close', () => sessions.entries.delete(transport.sessionId));
    return createServer(sdk).connect(transport);
  }

  function receive(request: Request, response: Response): unknown {
    const transport = sessions.use(String(request.query.sessionId));
    if (!transport) return response.status(404).json(SESSION_NOT_FOUND);
    return arrivedHeaders.run(mcpHeadersOf(request), () =>
      transport.handlePostMessage(request, response, request.body),
    );
  }

  return { http: () => serveHttp((app) => app.get(MCP_PATH, openStream).post(MESSAGES_PATH, receive)) };
}
