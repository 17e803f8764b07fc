import type { DeclareCommand } from '../command.ts';
import { declareDiff } from './diff.ts';
import { generate } from './generate.ts';
import { init } from './init.ts';
import { declareLoad } from './load.ts';
import { declareProbe } from './probe.ts';
import { report } from './report.ts';
import { run } from './run.ts';

export const COMMANDS: readonly DeclareCommand[] = [
  run,
  declareProbe,
  declareDiff,
  declareLoad,
  init,
  generate,
  report,
];
