import { CouldNotTell } from '../core/errors.ts';
import { EXIT } from './exit.ts';

const CLEAN_UP_MS = 15_000;
/** A terminal signals npm too, which passes that on, so one Ctrl-C can arrive twice. */
const ECHO_MS = 500;

/** Aborts on the first SIGINT, SIGTERM or SIGHUP, so that a command can close what it opened. A later one exits. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let hasSettled = false;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (hasSettled) process.exit(EXIT.couldNotTell);
      controller.abort(new CouldNotTell(`Interrupted by ${name === 'SIGINT' ? 'Ctrl-C (SIGINT)' : name}.`));
      setTimeout(() => {
        hasSettled = true;
      }, ECHO_MS).unref();
      setTimeout(() => process.exit(EXIT.couldNotTell), CLEAN_UP_MS).unref();
    });
  }
  return controller.signal;
}
