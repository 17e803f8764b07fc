import type { Rule } from '../../rule.ts';

export const STDIO_RULES: readonly Rule[] = [];
