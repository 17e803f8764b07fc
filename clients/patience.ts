export const STEP_TIMEOUT_MS = 10_000;
const TICK_MS = 100;

export class OutOfPatience extends Error {}

/**
 * Waits for work that may hang. Time is counted in timer ticks, which stretch while this process is starved of CPU,
 * so a stall of the lab's own is not taken for a silent peer.
 */
export function patiently<Result>(work: Promise<Result>, timeoutMs: number, signal?: AbortSignal): Promise<Result> {
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  let waitedMs = 0;
  const ticker = setInterval(() => {
    waitedMs += TICK_MS;
    if (waitedMs >= timeoutMs) reject(new OutOfPatience(`No answer within ${timeoutMs / 1000} s.`));
  }, TICK_MS);
  const abort = (): void => reject(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  work.then(resolve, reject);
  return promise.finally(() => {
    clearInterval(ticker);
    signal?.removeEventListener('abort', abort);
  });
}
