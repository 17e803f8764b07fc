import { Server } from 'sdk-2025-06-18/server/index.js';
import { StdioServerTransport } from 'sdk-2025-06-18/server/stdio.js';
import { StreamableHTTPServerTransport } from 'sdk-2025-06-18/server/streamableHttp.js';
import * as types from 'sdk-2025-06-18/types.js';
import { AjvJsonSchemaValidator } from 'sdk-2025-06-18/validation/ajv';
import type { Sdk } from './server.ts';
import { servingWithSessions } from './serving.ts';

const jsonSchemaValidator = new AjvJsonSchemaValidator();
const sdk = {
  Server,
  StdioServerTransport,
  StreamableHTTPServerTransport,
  types,
  jsonSchemaValidator,
} as unknown as Sdk;

export const withSessions = servingWithSessions(sdk);
