// The dual-era build: a modern lane beside the legacy one, which stays as it was.
import { toNodeHandler, toWebRequest } from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest, McpServer } from '@modelcontextprotocol/server';
import { legacyLane } from './legacy-lane.js';
import { listen } from './listen.js';
import { withTools } from './tools.js';

const createServer = () => withTools(new McpServer({ name: 'shop', version: '2.0.0' }));
const modernLane = toNodeHandler(createMcpHandler(createServer, { legacy: 'reject' }));

listen(async (request, response) => {
  const isLegacy = await isLegacyRequest(await toWebRequest(request, request.body), request.body);
  return isLegacy ? legacyLane(request, response) : modernLane(request, response, request.body);
});
