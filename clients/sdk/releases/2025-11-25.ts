import { Client } from 'sdk-2025-11-25/client/index.js';
import { StreamableHTTPClientTransport } from 'sdk-2025-11-25/client/streamableHttp.js';
import * as types from 'sdk-2025-11-25/types.js';
import { AjvJsonSchemaValidator } from 'sdk-2025-11-25/validation/ajv';
import { legacyConnections } from '../legacy.ts';

export const streamable = legacyConnections({
  Client,
  Transport: StreamableHTTPClientTransport,
  types,
  Validator: AjvJsonSchemaValidator,
});
