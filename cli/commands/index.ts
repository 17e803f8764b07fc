import type { DeclareCommand } from '../command.ts';
import { generate } from './generate.ts';
import { init } from './init.ts';
import { run } from './run.ts';

export const COMMANDS: readonly DeclareCommand[] = [run, init, generate];
