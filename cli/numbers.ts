import { UsageError } from '../core/errors.ts';

export const MOST_SAMPLES = 2000;
export const MOST_WAIT_SECONDS = 3600;

/** Reads a positive number for an option, as in `.option('--vus <n>', '…', positive('--vus'))`. */
export function positive(option: string, { whole = false, most = 1e6 } = {}): (given: string | number) => number {
  return (given) => {
    const value = Number(given);
    if (value > 0 && value <= most && (!whole || Number.isInteger(value))) return value;
    throw new UsageError(`${option} takes a ${whole ? 'whole ' : ''}number above 0 and up to ${most}, not "${given}".`);
  };
}

export const timeoutSeconds = positive('--timeout', { most: MOST_WAIT_SECONDS });
