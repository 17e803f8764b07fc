import { Client } from 'sdk-2025-03-26/client/index.js';
import { StreamableHTTPClientTransport } from 'sdk-2025-03-26/client/streamableHttp.js';
import * as types from 'sdk-2025-03-26/types.js';
import { legacyConnections, type Sdk } from '../legacy.ts';

export const streamable = legacyConnections({
  Client,
  Transport: StreamableHTTPClientTransport,
  types,
} as unknown as Sdk);
