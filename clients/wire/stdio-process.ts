import { setTimeout as delay } from 'node:timers/promises';
import { decodeExchange } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import type { Exchange, Trace } from '../../core/exchange.ts';
import { type Child, type ChildOptions, startChild } from '../../system/child.ts';
import { onLines } from '../../system/lines.ts';
import { MOST_RECORDED_BYTES } from '../../system/recording.ts';
import { starvationOf } from '../../system/starvation.ts';
import { StdioRecorder } from '../../system/stdio-recording.ts';

/** How long a server gets to leave by itself once its input has closed. */
const LEAVE_MS = 300;
const MOST_LINES = 10_000;

export interface StdioCommand extends Pick<ChildOptions, 'args' | 'cwd' | 'env'> {
  command: string;
}

interface Waiter {
  index: number;
  until: ((soFar: Decoded) => boolean) | undefined;
  resolve(): void;
}

/** One run of a stdio server, recorded into a shared trace. */
export class StdioProcess {
  /** Why no process can be talked to: it cannot be started, or it floods its output. */
  problem: string | undefined;
  readonly conversation: string;
  /** Whether it has answered anything, and so has finished starting. */
  isUp = false;
  readonly #startedAt = performance.now();
  readonly #starvation: () => number | undefined;
  readonly #child: Child;
  readonly #trace: Trace;
  readonly #recorder: StdioRecorder;
  readonly #waiters = new Map<Exchange, Waiter>();
  #exit: Exchange['exit'];
  #bytes = 0;
  #lines = 0;

  constructor({ command, ...options }: StdioCommand, conversation: string, trace: Trace) {
    this.conversation = conversation;
    this.#trace = trace;
    this.#recorder = new StdioRecorder({
      conversation,
      onStart: (exchange) => trace.push(exchange),
      onProgress: (exchange) => {
        const waiter = this.#waiters.get(exchange);
        if (waiter?.until?.(decodeExchange(exchange, waiter.index))) this.#recorder.giveUp(exchange);
      },
      onEnd: (exchange) => this.#waiters.get(exchange)?.resolve(),
    });
    this.#child = startChild(command, options);
    this.#starvation = starvationOf(this.#child.process.pid);
    const { stdout } = this.#child.process;
    stdout.on('data', (chunk: Buffer) => {
      this.#bytes += chunk.length;
      if (this.#bytes > MOST_RECORDED_BYTES) this.#flooded(`${MOST_RECORDED_BYTES / 2 ** 20} MiB`);
    });
    onLines(stdout, (line) => {
      if (++this.#lines > MOST_LINES) this.#flooded(`${MOST_LINES} lines`);
      if (this.problem === undefined) this.#recorder.received(line);
    });
    void this.#child.exited.then(({ code, signal, error }) => {
      if (error) this.problem = `The command could not be started (${error.message}).`;
      this.#exit = { code, signal, stderr: this.#child.lastErrors() };
      this.#recorder.close(this.#exit);
    });
  }

  async send(line: string, timeoutMs: number, until: Waiter['until'], deliberate?: string): Promise<Decoded> {
    const index = this.#trace.length;
    const exchange = this.#recorder.sent(line);
    if (deliberate !== undefined) exchange.deliberate = deliberate;
    this.#child.process.stdin.write(`${line}\n`);
    if (this.#exit) this.#recorder.close(this.#exit);
    if (this.#recorder.awaits(exchange)) {
      const failure = {
        kind: 'timeout',
        message: `No response came within ${Math.round(timeoutMs / 100) / 10} s.`,
      } as const;
      // After a stall, output that is already waiting in the pipe is read before the request is given up.
      const timer = setTimeout(() => setImmediate(() => this.#recorder.giveUp(exchange, failure)), timeoutMs);
      await new Promise<void>((resolve) => this.#waiters.set(exchange, { index, until, resolve }));
      this.#waiters.delete(exchange);
      clearTimeout(timer);
    }
    const decoded = decodeExchange(exchange, index);
    this.isUp ||= decoded.received.length > 0;
    return decoded;
  }

  ageIfIdle(): number | undefined {
    const starvedMs = this.#starvation();
    return starvedMs === undefined ? undefined : performance.now() - this.#startedAt - starvedMs;
  }

  async stop(): Promise<void> {
    this.#recorder.close();
    this.#child.process.stdin.end();
    await Promise.race([this.#child.exited, delay(LEAVE_MS, undefined, { ref: false })]);
    await this.#child.stop();
  }

  #flooded(limit: string): void {
    if (this.problem !== undefined) return;
    this.problem = `The server wrote more than ${limit} to standard output.`;
    this.#child.process.stdout.destroy();
    void this.stop();
  }
}
