import { Server } from 'sdk-2025-03-26/server/index.js';
import { StdioServerTransport } from 'sdk-2025-03-26/server/stdio.js';
import { StreamableHTTPServerTransport } from 'sdk-2025-03-26/server/streamableHttp.js';
import * as types from 'sdk-2025-03-26/types.js';
import type { Sdk } from './server.ts';
import { servingStateless, servingWithSessions } from './serving.ts';

const sdk = { Server, StdioServerTransport, StreamableHTTPServerTransport, types } as unknown as Sdk;

export const withSessions = servingWithSessions(sdk);
export const stateless = servingStateless(sdk);
