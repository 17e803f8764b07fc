import { Server } from 'sdk-2024-11-05/server/index.js';
import { SSEServerTransport } from 'sdk-2024-11-05/server/sse.js';
import { StdioServerTransport } from 'sdk-2024-11-05/server/stdio.js';
import { StreamableHTTPServerTransport } from 'sdk-2024-11-05/server/streamableHttp.js';
import * as types from 'sdk-2024-11-05/types.js';
import type { Sdk } from './server.ts';
import { servingHttpSse, servingWithSessions } from './serving.ts';

const sdk = { Server, StdioServerTransport, StreamableHTTPServerTransport, types } as unknown as Sdk;

export const withSessions = servingWithSessions(sdk);
export const httpSse = servingHttpSse(sdk, SSEServerTransport as never);
