// The catalogue on the 2.x SDK, which serves both eras from one definition.
import { createHash } from 'node:crypto';
import {
  createRequestStateCodec,
  inputRequired,
  McpServer,
  type ServerContext,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import { type Call, PROMPT, QUESTION, RESOURCE, SERVER_INFO, TOOLS, type Tool } from '../catalogue.ts';
import { settings } from '../settings.ts';

/** How a server announces that its tools changed, or nothing where it cannot. */
type Announce = ((server: McpServer) => unknown) | undefined;

// Hashing lets a key of any length meet the codec's minimum.
const state = createRequestStateCodec<string>({ key: createHash('sha256').update(settings.stateKey).digest() });

/** Unwinds a tool that needs an answer, which arrives with the client's retry. */
class AnswerNeeded extends Error {}

/** A server is built for each request, so the schemas are converted once, here. */
const REGISTRATIONS = TOOLS.map((tool) => {
  const converted = (): Record<string, unknown> => tool.inputSchema;
  const inputSchema: StandardSchemaWithJSON = {
    '~standard': { ...tool.input['~standard'], jsonSchema: { input: converted, output: converted } },
  };
  return { tool, config: { description: tool.description, inputSchema } };
});

function callOf({ mcpReq, http }: ServerContext, announceChange: Call['announceChange']): Call {
  return {
    meta: mcpReq._meta,
    arrived: [...(http?.req?.headers ?? [])].filter(([name]) => name.startsWith('mcp-')),
    signal: mcpReq.signal,
    notify: mcpReq.notify,
    async elicit() {
      const answer = mcpReq.inputResponses?.confirmation;
      if (answer === undefined || mcpReq.requestState() === undefined) throw new AnswerNeeded();
      return answer;
    },
    announceChange,
  };
}

async function askOrRethrow(error: unknown, tool: Tool): Promise<ReturnType<typeof inputRequired>> {
  if (!(error instanceof AnswerNeeded)) throw error;
  return inputRequired({
    inputRequests: { confirmation: inputRequired.elicit(QUESTION) },
    requestState: await state.mint(tool.name),
  });
}

export function createServer(announce: Announce): McpServer {
  const server = new McpServer(SERVER_INFO, { requestState: { verify: state.verify } });
  const announceChange = announce && ((): unknown => announce(server));
  for (const { tool, config } of REGISTRATIONS) {
    server.registerTool(tool.name, config, (args, context) =>
      tool.run(args, callOf(context, announceChange)).catch((error) => askOrRethrow(error, tool)),
    );
  }
  server.registerPrompt(PROMPT.name, { description: PROMPT.description }, () => PROMPT.result);
  const { name, uri, mimeType } = RESOURCE.listing;
  server.registerResource(name, uri, { mimeType }, () => RESOURCE.result);
  return server;
}
