import { request } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { CouldNotTell } from '../../core/errors.ts';

const POLL_MS = 20;
const REPLY_MS = 2000;
export const START_TIMEOUT_MS = 60_000;

/** One replica's process or container, from the moment that it exists. */
export interface Running {
  /** Its MCP endpoint, once it answers. */
  ready: Promise<string>;
  /** How it ended, with its last output. Never rejects. */
  ended: Promise<string>;
  stop(force?: boolean): Promise<unknown>;
}

function statusAt(url: string, signal: AbortSignal): Promise<number | undefined> {
  return new Promise((resolve) => {
    request(url, { method: 'OPTIONS', agent: false, signal }, (reply) => {
      reply.destroy();
      resolve(reply.statusCode);
    })
      .on('error', () => resolve(undefined))
      .end();
  });
}

/** A published container port accepts connections before the server does, so this waits for any HTTP reply. */
export async function untilAnswering(name: string, url: string, signal: AbortSignal): Promise<void> {
  const deadline = AbortSignal.timeout(START_TIMEOUT_MS);
  const either = AbortSignal.any([signal, deadline]);
  while ((await statusAt(url, either)) === undefined) {
    if (deadline.aborted)
      throw new CouldNotTell(`${name} did not answer at ${url} within ${START_TIMEOUT_MS / 1000} s`);
    await delay(POLL_MS, undefined, { signal });
  }
}

/** Some servers listen first, and answer 503 until they are ready. One that never is, is left for the probe to report. */
export async function untilWarm(url: string, signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (Date.now() < deadline && (await statusAt(url, AbortSignal.timeout(REPLY_MS))) === 503) {
    await delay(POLL_MS, undefined, { signal });
  }
}
