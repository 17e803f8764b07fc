import type { Rule } from '../../rule.ts';
import { agreedVersion } from './agreed-version.ts';
import { BROWSER_RULES } from './browsers.ts';
import { DISCOVERY_RULES } from './discovery.ts';
import { fieldTypes } from './field-types.ts';
import { MODERN_ERROR_RULES } from './modern-errors.ts';
import { MODERN_REQUEST_RULES } from './modern-requests.ts';
import { MODERN_RESULT_RULES } from './modern-results.ts';
import { MODERN_STREAM_RULES } from './modern-streams.ts';
import { NEGOTIATION_RULES } from './negotiation.ts';
import { perServer } from './per-server.ts';
import { RESULT_RULES } from './results.ts';
import { SESSION_RULES, secondClient } from './sessions.ts';
import { toolHeaders } from './tool-headers.ts';
import { TOOL_RULES } from './tools.ts';
import { TRANSPORT_RULES } from './transport.ts';

/** The rules that name a precise cause come before those that only see a request fail. */
export const SERVER_RULES: readonly Rule[] = [
  secondClient,
  ...DISCOVERY_RULES,
  ...NEGOTIATION_RULES,
  agreedVersion,
  ...BROWSER_RULES,
  ...SESSION_RULES,
  ...MODERN_REQUEST_RULES,
  ...MODERN_ERROR_RULES,
  ...MODERN_RESULT_RULES,
  ...MODERN_STREAM_RULES,
  toolHeaders,
  ...TRANSPORT_RULES,
  ...RESULT_RULES,
  fieldTypes,
  ...TOOL_RULES,
].map(perServer);
