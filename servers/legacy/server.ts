// The catalogue on a 1.x SDK. The low-level Server takes JSON Schema, so one adapter fits every release's zod.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Server, ServerOptions } from 'sdk-2025-11-25/server/index.js';
import type { StdioServerTransport } from 'sdk-2025-11-25/server/stdio.js';
import type { StreamableHTTPServerTransport } from 'sdk-2025-11-25/server/streamableHttp.js';
import type * as Types from 'sdk-2025-11-25/types.js';
import { type HeaderLines, PROMPT, QUESTION, RESOURCE, SERVER_INFO, TOOLS } from '../catalogue.ts';

/** One release, typed as the newest: what is used here has the same shape in all of them. */
export interface Sdk {
  Server: typeof Server;
  StdioServerTransport: typeof StdioServerTransport;
  StreamableHTTPServerTransport: typeof StreamableHTTPServerTransport;
  types: typeof Types;
  /** Shared where the release allows it, since building one for each session costs more than the session. */
  jsonSchemaValidator?: ServerOptions['jsonSchemaValidator'];
}

/** Early releases do not show a handler its HTTP request. */
export const arrivedHeaders = new AsyncLocalStorage<HeaderLines>();

const RESOURCE_NOT_FOUND = -32002;
const LISTED_TOOLS = TOOLS.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));

export function createServer(sdk: Sdk, { listChanged } = { listChanged: true }): Server {
  const { types, jsonSchemaValidator } = sdk;
  const capabilities = { tools: { listChanged }, prompts: {}, resources: {} };
  const server = new sdk.Server(SERVER_INFO, { capabilities, jsonSchemaValidator });
  const unknown = (name: string): Error => new types.McpError(types.ErrorCode.InvalidParams, `${name} not found`);

  server.setRequestHandler(types.ListToolsRequestSchema, () => ({ tools: LISTED_TOOLS }));
  server.setRequestHandler(types.CallToolRequestSchema, async ({ params }, extra) => {
    const tool = TOOLS.find(({ name }) => name === params.name);
    if (!tool) throw unknown(`Tool ${params.name}`);
    return tool
      .run(params.arguments, {
        meta: params._meta,
        arrived: arrivedHeaders.getStore() ?? [],
        signal: extra.signal,
        notify: extra.sendNotification,
        elicit() {
          if (!server.elicitInput) throw new Error('This release predates elicitation.');
          return server.elicitInput(QUESTION, { relatedRequestId: extra.requestId, signal: extra.signal });
        },
        announceChange: listChanged ? () => server.sendToolListChanged() : undefined,
      })
      .catch((error: Error) => ({ isError: true, content: [{ type: 'text', text: error.message }] }));
  });

  server.setRequestHandler(types.ListPromptsRequestSchema, () => ({
    prompts: [{ name: PROMPT.name, description: PROMPT.description }],
  }));
  server.setRequestHandler(types.GetPromptRequestSchema, ({ params }) => {
    if (params.name !== PROMPT.name) throw unknown(`Prompt ${params.name}`);
    return PROMPT.result;
  });

  server.setRequestHandler(types.ListResourcesRequestSchema, () => ({ resources: [RESOURCE.listing] }));
  server.setRequestHandler(types.ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(types.ReadResourceRequestSchema, ({ params: { uri } }) => {
    if (uri !== RESOURCE.listing.uri) throw new types.McpError(RESOURCE_NOT_FOUND, 'Resource not found', { uri });
    return RESOURCE.result;
  });
  return server;
}
