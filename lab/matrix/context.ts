import type { Redactor } from '../../core/capture/redact.ts';
import type { KnownDeviations } from '../deviations.ts';
import type { Lab } from '../lab.ts';
import type { Launcher } from '../launch/launcher.ts';
import type { Ledger } from './ledger.ts';

/** What the probes and cells of one run share. */
export interface MatrixContext {
  lab: Lab;
  launcher: Launcher;
  redactor: Redactor;
  deviations: KnownDeviations;
  ledger: Ledger;
  /** The servers on which the probe could not call the named tool. Calling it again would only repeat that. */
  rejectingCall: Set<string>;
  seed: number;
  /** How long a client waits for each step, where the user chose it. */
  timeoutMs: number | undefined;
  /** The command that runs this lab, to which `--only` can be added. */
  command: string;
}
