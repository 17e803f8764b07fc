import type { DeclareCommand } from '../command.ts';
import { declareDiff } from './diff.ts';
import { declareExplain } from './explain.ts';
import { declareGauntlet } from './gauntlet.ts';
import { declareGenerate } from './generate.ts';
import { declareInit } from './init.ts';
import { declareLoad } from './load.ts';
import { declareProbe } from './probe.ts';
import { declareRehearse } from './rehearse.ts';
import { declareReport } from './report.ts';
import { declareRules } from './rules.ts';
import { declareRun } from './run.ts';
import { declareTap } from './tap.ts';

export const COMMANDS: readonly DeclareCommand[] = [
  declareRun,
  declareProbe,
  declareDiff,
  declareRehearse,
  declareLoad,
  declareTap,
  declareExplain,
  declareGauntlet,
  declareInit,
  declareGenerate,
  declareReport,
  declareRules,
];
