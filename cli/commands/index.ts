import type { DeclareCommand } from '../command.ts';
import { declareDiff } from './diff.ts';
import { explainCommand } from './explain.ts';
import { gauntletCommand } from './gauntlet.ts';
import { generate } from './generate.ts';
import { init } from './init.ts';
import { declareLoad } from './load.ts';
import { declareProbe } from './probe.ts';
import { rehearse } from './rehearse.ts';
import { report } from './report.ts';
import { declareRules } from './rules.ts';
import { run } from './run.ts';
import { tapCommand } from './tap.ts';

export const COMMANDS: readonly DeclareCommand[] = [
  run,
  declareProbe,
  declareDiff,
  rehearse,
  declareLoad,
  tapCommand,
  explainCommand,
  gauntletCommand,
  init,
  generate,
  report,
  declareRules,
];
