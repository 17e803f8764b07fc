import { Client, StreamableHTTPClientTransport, type VersionNegotiationOptions } from '@modelcontextprotocol/client';
import { ACCEPTANCE, CLIENT_INFO, type CreateConnection, namesOf } from './connection.ts';

/** The 2.x client. Without `versionNegotiation` it speaks only the legacy era. */
export function modernConnections(versionNegotiation?: VersionNegotiationOptions): CreateConnection {
  return (url, { elicitation, timeoutMs: timeout, onError } = {}) => {
    const capabilities = elicitation ? { elicitation: {} } : {};
    const client = new Client(CLIENT_INFO, { capabilities, versionNegotiation });
    client.onerror = onError;
    if (elicitation) client.setRequestHandler('elicitation/create', () => ACCEPTANCE);
    const transport = new StreamableHTTPClientTransport(new URL(url));

    const afresh = { timeout, cacheMode: 'refresh' } as const;
    const lists = {
      tools: async () => (await client.listTools(undefined, afresh)).tools,
      prompts: async () => (await client.listPrompts(undefined, afresh)).prompts,
      resources: async () => (await client.listResources(undefined, afresh)).resources,
    };

    return {
      connect: () => client.connect(transport, { timeout }),
      version: () => client.getNegotiatedProtocolVersion(),
      offers: (listing) => client.getServerCapabilities()?.[listing] !== undefined,
      list: async (listing) => namesOf(await lists[listing]()),
      callTool: ({ tool, arguments: args }, onprogress) =>
        client.callTool({ name: tool, arguments: args }, { timeout, onprogress }),
      getPrompt: (name) => client.getPrompt({ name }, { timeout }),
      readResource: (uri) => client.readResource({ uri }, afresh),
      async watchTools(onChange) {
        client.setNotificationHandler('notifications/tools/list_changed', onChange);
        if (client.getProtocolEra() === 'modern') await client.listen({ toolsListChanged: true }, { timeout });
      },
      endSession: () => transport.terminateSession(),
      async close() {
        await client.close();
        // While it negotiates, the client does not own the transport yet.
        await transport.close();
      },
    };
  };
}
