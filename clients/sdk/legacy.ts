import type { Client, ClientOptions } from 'sdk-2025-11-25/client/index.js';
import type { StreamableHTTPClientTransport } from 'sdk-2025-11-25/client/streamableHttp.js';
import type { RequestOptions } from 'sdk-2025-11-25/shared/protocol.js';
import type * as Types from 'sdk-2025-11-25/types.js';
import type { AjvJsonSchemaValidator } from 'sdk-2025-11-25/validation/ajv';
import { ACCEPTANCE, CLIENT_INFO, type CreateConnection, namesOf, type ToolResult } from './connection.ts';

/** One 1.x release, typed as the newest: what is used here has the same shape in all of them. */
export interface Sdk {
  Client: typeof Client;
  Transport: typeof StreamableHTTPClientTransport;
  types: typeof Types;
  Validator?: typeof AjvJsonSchemaValidator;
}

/** The SDK's own validator, built only for a tool with an output schema: building it costs more than a journey. */
function builtOnDemand(Validator: typeof AjvJsonSchemaValidator): ClientOptions['jsonSchemaValidator'] {
  let validator: AjvJsonSchemaValidator | undefined;
  return {
    getValidator(schema) {
      validator ??= new Validator();
      return validator.getValidator(schema);
    },
  };
}

export function legacyConnections({ Client, Transport, types, Validator }: Sdk): CreateConnection {
  /** Early releases have no way to ask which version was negotiated. */
  class VersionNotingClient extends Client {
    version: string | undefined;

    override async request(...args: Parameters<Client['request']>): Promise<never> {
      const result = await super.request(...args);
      if (args[0].method === 'initialize') this.version = (result as Types.InitializeResult).protocolVersion;
      return result as never;
    }
  }

  return (url, { elicitation, timeoutMs, onError } = {}) => {
    const elicits = elicitation && 'ElicitRequestSchema' in types;
    const client = new VersionNotingClient(CLIENT_INFO, {
      capabilities: elicits ? { elicitation: {} } : {},
      jsonSchemaValidator: Validator && builtOnDemand(Validator),
    });
    client.onerror = onError;
    if (elicits) client.setRequestHandler(types.ElicitRequestSchema, () => ACCEPTANCE);
    const transport = new Transport(new URL(url));

    // Early releases leave a pending request's timer running after close. Only its own signal clears it.
    const pending = new Set<AbortController>();
    function request<Result>(send: (options: RequestOptions) => Promise<Result>): Promise<Result> {
      const controller = new AbortController();
      pending.add(controller);
      return send({ timeout: timeoutMs, signal: controller.signal }).finally(() => pending.delete(controller));
    }

    const lists = {
      tools: async (options: RequestOptions) => (await client.listTools(undefined, options)).tools,
      prompts: async (options: RequestOptions) => (await client.listPrompts(undefined, options)).prompts,
      resources: async (options: RequestOptions) => (await client.listResources(undefined, options)).resources,
    };

    return {
      connect: () => request((options) => client.connect(transport, options)),
      version: () => client.version,
      offers: (listing) => client.getServerCapabilities()?.[listing] !== undefined,
      list: async (listing) => namesOf(await request<{ name: string }[]>(lists[listing])),
      callTool: ({ tool, arguments: args }, onprogress) =>
        request((options) =>
          client.callTool({ name: tool, arguments: args }, undefined, { ...options, onprogress }),
        ) as Promise<ToolResult>,
      getPrompt: (name) => request((options) => client.getPrompt({ name }, options)),
      readResource: (uri) => request((options) => client.readResource({ uri }, options)),
      watchTools: async (onChange) => client.setNotificationHandler(types.ToolListChangedNotificationSchema, onChange),
      // The HTTP+SSE transport has no such method: its session ends with its stream.
      endSession: async () => transport.terminateSession?.(),
      async close() {
        const unanswered = [...pending];
        await client.close();
        for (const controller of unanswered) controller.abort();
      },
    };
  };
}
