import type { Rule } from '../../rule.ts';

export const CLIENT_RULES: readonly Rule[] = [];
