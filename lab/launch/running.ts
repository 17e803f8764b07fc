import { request } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { CouldNotTell } from '../../core/errors.ts';

const POLL_MS = 20;
export const START_TIMEOUT_MS = 60_000;

/** One replica's process or container, from the moment that it exists. */
export interface Running {
  /** Its MCP endpoint, once it answers. */
  ready: Promise<string>;
  /** How it ended, with its last output. Never rejects. */
  ended: Promise<string>;
  stop(force?: boolean): Promise<unknown>;
}

/** A published container port accepts connections before the server does, so this asks for any HTTP reply. */
function answers(url: string, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    request(url, { method: 'OPTIONS', agent: false, signal }, (reply) => {
      reply.destroy();
      resolve(true);
    })
      .on('error', () => resolve(false))
      .end();
  });
}

export async function untilAnswering(name: string, url: string, signal: AbortSignal): Promise<void> {
  const deadline = AbortSignal.timeout(START_TIMEOUT_MS);
  const either = AbortSignal.any([signal, deadline]);
  while (!(await answers(url, either))) {
    if (deadline.aborted)
      throw new CouldNotTell(`${name} did not answer at ${url} within ${START_TIMEOUT_MS / 1000} s`);
    await delay(POLL_MS, undefined, { signal });
  }
}
