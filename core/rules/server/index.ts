import type { Rule } from '../../rule.ts';

export const SERVER_RULES: readonly Rule[] = [];
