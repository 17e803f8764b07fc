import type { Rule } from '../../rule.ts';

export const FLEET_RULES: readonly Rule[] = [];
