import pLimit from 'p-limit';
import type { Decoded } from '../../core/decoder.ts';

const MOST_AT_ONCE = 16;

/** Decides how many requests go at once. */
export class Throttle {
  readonly #queue = pLimit(MOST_AT_ONCE);
  #backsOff: boolean;
  #started = 0;

  constructor(backsOff: boolean) {
    this.#backsOff = backsOff;
  }

  /** Sends in its turn. `isShed` says that fewer now go at once, so the request is worth sending again. */
  run(send: () => Promise<Decoded>): Promise<{ decoded: Decoded; isShed: boolean }> {
    return this.#queue(async () => {
      const crowdAtStart = this.#queue.activeCount;
      const turn = ++this.#started;
      const decoded = await send();
      const crowd = Math.max(crowdAtStart, this.#queue.activeCount, this.#started > turn ? 2 : 1);
      if (decoded.status === 429) this.#oneAtATime();
      return { decoded, isShed: decoded.status === 503 && this.#narrow(crowd) };
    });
  }

  #oneAtATime(): void {
    this.#backsOff = false;
    this.#queue.concurrency = 1;
  }

  /** `crowd` is how many requests were under way, the refused one included. */
  #narrow(crowd: number): boolean {
    if (!this.#backsOff) return false;
    // A request that fails alone did not fail for the number of others, so holding them back gains nothing.
    this.#backsOff = crowd > 1;
    this.#queue.concurrency = this.#backsOff ? Math.min(this.#queue.concurrency, crowd >> 1) : MOST_AT_ONCE;
    return this.#backsOff;
  }
}
