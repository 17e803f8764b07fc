import { Server } from 'sdk-2025-11-25/server/index.js';
import { StdioServerTransport } from 'sdk-2025-11-25/server/stdio.js';
import { StreamableHTTPServerTransport } from 'sdk-2025-11-25/server/streamableHttp.js';
import * as types from 'sdk-2025-11-25/types.js';
import { AjvJsonSchemaValidator } from 'sdk-2025-11-25/validation/ajv';
import type { Sdk } from './server.ts';
import { servingWithSessions } from './serving.ts';

const jsonSchemaValidator = new AjvJsonSchemaValidator();
const sdk: Sdk = { Server, StdioServerTransport, StreamableHTTPServerTransport, types, jsonSchemaValidator };

export const withSessions = servingWithSessions(sdk);
