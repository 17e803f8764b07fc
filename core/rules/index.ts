import type { Rule } from '../rule.ts';
import { CLIENT_RULES } from './client/index.ts';
import { FLEET_RULES } from './fleet/index.ts';
import { PATH_RULES } from './path/index.ts';
import { SERVER_RULES } from './server/index.ts';
import { STDIO_RULES } from './stdio/index.ts';

/** Causes come before their symptoms: an exchange that one rule has explained is not held against a later one. */
export const RULES: readonly Rule[] = [...CLIENT_RULES, ...STDIO_RULES, ...PATH_RULES, ...FLEET_RULES, ...SERVER_RULES];
