import { randomUUID } from 'node:crypto';
// This repository installs @modelcontextprotocol/sdk 1.x under the name of the newest revision that it speaks.
import { McpServer } from 'sdk-2025-11-25/server/mcp.js';
import { StreamableHTTPServerTransport } from 'sdk-2025-11-25/server/streamableHttp.js';
import { withTools } from './tools.js';

const sessions = new Map();

async function openSession() {
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(id, transport),
    onsessionclosed: (id) => sessions.delete(id),
  });
  await withTools(new McpServer({ name: 'shop', version: '1.0.0' })).connect(transport);
  return transport;
}

export async function legacyLane(request, response) {
  const id = request.get('Mcp-Session-Id');
  const transport = id ? sessions.get(id) : await openSession();
  if (transport) return transport.handleRequest(request, response, request.body);
  response.status(404).json({ jsonrpc: '2.0', id: null, error: { code: -32001, message: 'Session not found' } });
}
