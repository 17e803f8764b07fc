import { setTimeout as delay } from 'node:timers/promises';
import type { Exchange } from '../../core/exchange.ts';
import { headerValue } from '../../core/headers.ts';
import { tooDeepAt } from './nesting.ts';

const MIB = 1024 * 1024;
const MOST_TOTAL_CHARACTERS = 128 * MIB;
const DEFAULT_PAUSE_MS = 1000;
/** All pauses for a rate limit may add up to this many timeouts. */
const MOST_PAUSES = 3;

function retryAfterMs({ reply }: Exchange): number {
  const value = headerValue(reply?.headers, 'Retry-After') ?? '';
  const wait = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? DEFAULT_PAUSE_MS : Math.max(wait, 0);
}

/** Decides when a wire must pause, and when it must stop sending. */
export class Limits {
  stopped: string | undefined;
  readonly #mostRequests: number;
  readonly #timeoutMs: number;
  #requests = 0;
  #characters = 0;
  #pausedMs = 0;
  #pausedUntil = 0;

  constructor(mostRequests: number, timeoutMs: number) {
    this.#mostRequests = mostRequests;
    this.#timeoutMs = timeoutMs;
  }

  /** Counts a request, and says whether it may go. */
  admit(): boolean {
    if (++this.#requests > this.#mostRequests)
      this.stopped ??= `The limit of ${this.#mostRequests} requests was reached.`;
    return this.stopped === undefined;
  }

  /** Waits out a rate limit, unless it asks for longer than the timeout. */
  async pause(signal?: AbortSignal): Promise<void> {
    for (;;) {
      const wait = this.#pausedUntil - performance.now();
      if (wait <= 0 || wait > this.#timeoutMs || signal?.aborted) return;
      await delay(wait, undefined, { signal }).catch(() => {});
    }
  }

  /** Takes note of a finished exchange, and cuts short a reply that nests too deeply. */
  observe(exchange: Exchange): void {
    const { reply } = exchange;
    if (reply === undefined) return;
    if (reply.status === 429) this.#slowDown(retryAfterMs(exchange));
    const cutAt = tooDeepAt(reply.body);
    if (cutAt !== undefined) Object.assign(reply, { body: reply.body.slice(0, cutAt), ending: 'too-large' });
    this.#characters += reply.body.length;
    if (this.#characters > MOST_TOTAL_CHARACTERS) {
      this.stopped ??= `The replies add up to more than ${MOST_TOTAL_CHARACTERS / MIB} MiB.`;
    }
  }

  #slowDown(waitMs: number): void {
    const now = performance.now();
    this.#pausedMs += Math.max(0, now + waitMs - Math.max(now, this.#pausedUntil));
    this.#pausedUntil = Math.max(this.#pausedUntil, now + waitMs);
    if (waitMs > this.#timeoutMs || this.#pausedMs > MOST_PAUSES * this.#timeoutMs) this.giveUpOnRateLimit();
  }

  giveUpOnRateLimit(): void {
    const seconds = Math.max(0, Math.ceil((this.#pausedUntil - performance.now()) / 1000));
    this.stopped ??= `The server is rate limiting (HTTP 429). Try again${seconds > 0 ? ` in ${seconds} s` : ' later'}, or allow it more time with --timeout.`;
  }
}
