import { CouldNotTell } from '../core/errors.ts';
import { EXIT } from './exit.ts';

const CLEAN_UP_MS = 15_000;

/** Aborts on the first SIGINT, SIGTERM or SIGHUP, so that a command can close what it opened. A second one exits. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(EXIT.couldNotTell);
      controller.abort(new CouldNotTell(`Interrupted by ${name === 'SIGINT' ? 'Ctrl-C (SIGINT)' : name}.`));
      setTimeout(() => process.exit(EXIT.couldNotTell), CLEAN_UP_MS).unref();
    });
  }
  return controller.signal;
}
