import { Client } from 'sdk-2024-11-05/client/index.js';
import { SSEClientTransport } from 'sdk-2024-11-05/client/sse.js';
import { StreamableHTTPClientTransport } from 'sdk-2024-11-05/client/streamableHttp.js';
import * as types from 'sdk-2024-11-05/types.js';
import { legacyConnections, type Sdk } from '../legacy.ts';

export const streamable = legacyConnections({
  Client,
  Transport: StreamableHTTPClientTransport,
  types,
} as unknown as Sdk);
export const httpSse = legacyConnections({ Client, Transport: SSEClientTransport, types } as unknown as Sdk);
