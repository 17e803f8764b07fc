import type { Rule } from '../../rule.ts';
import { exitOnDiscover, lateDiscover, silentOnDiscover } from './opening.ts';
import { stdoutNoise } from './stdout-noise.ts';

export const STDIO_RULES: readonly Rule[] = [stdoutNoise, exitOnDiscover, silentOnDiscover, lateDiscover];
