import type { Finding, Untested } from '../../core/results/finding.ts';
import type { Run } from '../../core/results/run.ts';
import type { BalancerKind } from '../../lb/kinds.ts';
import type { KnownDeviations } from '../deviations.ts';
import type { Lab } from '../lab.ts';
import type { Launcher } from '../launch/launcher.ts';

export interface StageContext {
  lab: Lab;
  launcher: Launcher;
  balancer: BalancerKind;
  /** The matrix, with each server's era. It has no cells if it was skipped. */
  run: Readonly<Run>;
  deviations: KnownDeviations;
  /** The user chose the stages by name. */
  isNamed: boolean;
  /** Also aborts when a server dies. */
  signal: AbortSignal;
  /** Says on standard error how far the stage has got. */
  progress(done: number, total: number): void;
  /** Adds a file to the results, such as `traces/gauntlet/x.har`. */
  save(name: string, text: string): void;
}

export interface StageResult {
  /** The stage's own key of the run. */
  section: Partial<Run>;
  /** Only those that count against the run: none for a control that failed as it should. */
  findings: Finding[];
  untested?: Untested[];
  /** Programs that it used, for the provenance. */
  versions?: Record<string, string>;
}

/** A part of a run that follows the matrix. It throws CouldNotTell if the lab itself failed. */
export type Stage = (context: StageContext) => Promise<StageResult>;
