import { readdirSync, readFileSync } from 'node:fs';

/** How long each thread of a process and its descendants has been ready to run and given no CPU, in nanoseconds. */
function* waitsUnder(pid: string): Generator<[thread: string, waitedNs: number]> {
  try {
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const read = (name: string): string[] =>
        readFileSync(`/proc/${pid}/task/${thread}/${name}`, 'utf8').match(/\d+/g) ?? [];
      yield [thread, Number(read('schedstat')[1])];
      for (const child of read('children')) yield* waitsUnder(child);
    }
  } catch {
    // It has just ended, or this system does not say.
  }
}

/**
 * Gives a reading of how many milliseconds a process and its descendants have lost to other work on this machine.
 * Read it often, since a thread that ends is counted as it was last seen. Only Linux says; elsewhere it is undefined.
 */
export function starvationOf(pid: number | undefined): () => number | undefined {
  const waits = new Map<string, number>();
  return () => {
    for (const [thread, waitedNs] of waitsUnder(String(pid))) waits.set(thread, waitedNs);
    return waits.size === 0 ? undefined : [...waits.values()].reduce((sum, waitedNs) => sum + waitedNs) / 1e6;
  };
}
