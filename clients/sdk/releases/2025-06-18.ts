import { Client } from 'sdk-2025-06-18/client/index.js';
import { StreamableHTTPClientTransport } from 'sdk-2025-06-18/client/streamableHttp.js';
import * as types from 'sdk-2025-06-18/types.js';
import { AjvJsonSchemaValidator } from 'sdk-2025-06-18/validation/ajv';
import { legacyConnections, type Sdk } from '../legacy.ts';

export const streamable = legacyConnections({
  Client,
  Transport: StreamableHTTPClientTransport,
  types,
  Validator: AjvJsonSchemaValidator,
} as unknown as Sdk);
