import type { DeclareCommand } from '../command.ts';

export const COMMANDS: readonly DeclareCommand[] = [];
