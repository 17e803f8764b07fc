import type { Rule } from '../../rule.ts';

export const PATH_RULES: readonly Rule[] = [];
