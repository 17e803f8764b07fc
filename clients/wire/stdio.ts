import { decodeExchange } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import type { Trace } from '../../core/exchange.ts';
import type { Draft } from '../../core/requests.ts';
import { Limits } from './limits.ts';
import { type StdioCommand, StdioProcess } from './stdio-process.ts';
import { DEFAULT_TIMEOUT_MS, type SendOptions, type Wire, type WireOptions } from './wire.ts';

/** A launcher such as npx may have to download the server first. */
const DEFAULT_START_MS = 30_000;
const DEFAULT_MOST_REQUESTS = 200;

export class StdioWire implements Wire {
  readonly transport = 'stdio';
  readonly trace: Trace = [];
  readonly #command: StdioCommand;
  readonly #options: WireOptions;
  readonly #limits: Limits;
  /** One process at a time: a server that holds a lock or a port would crash beside a copy of itself. */
  #current: Promise<StdioProcess | undefined> = Promise.resolve(undefined);
  #lastId = 0;
  #processes = 0;

  constructor(command: StdioCommand, options: WireOptions) {
    this.#command = command;
    this.#options = options;
    this.#limits = new Limits(options.mostRequests ?? DEFAULT_MOST_REQUESTS, DEFAULT_TIMEOUT_MS);
    options.signal?.addEventListener('abort', this.close);
  }

  get stopped(): string | undefined {
    return this.#limits.stopped;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  async send(draft: Draft, options: SendOptions = {}): Promise<Decoded> {
    const { signal, timeoutMs } = this.#options;
    signal?.throwIfAborted();
    if (!this.#limits.admit()) return this.#unsent(draft);
    const running = this.#current.then((current) => this.#processFor(current, options));
    this.#current = running;
    const server = await running;
    const limitMs = options.timeoutMs ?? timeoutMs ?? (server.isUp ? DEFAULT_TIMEOUT_MS : DEFAULT_START_MS);
    const { exchange, index } = await server.send(draft.body, limitMs, options.until, options.deliberate);
    signal?.throwIfAborted();
    this.#limits.observe(exchange);
    this.#limits.stopped ??= server.problem;
    return decodeExchange(exchange, index);
  }

  /** How long the running process has lived, less its waits for a busy CPU. Undefined where the system does not say. */
  async ageIfIdle(): Promise<number | undefined> {
    return (await this.#current)?.ageIfIdle();
  }

  readonly close = async (): Promise<void> => {
    this.#options.signal?.removeEventListener('abort', this.close);
    await (await this.#current)?.stop();
  };

  async #processFor(current: StdioProcess | undefined, { fresh, conversation }: SendOptions): Promise<StdioProcess> {
    if (current && !fresh && (conversation ?? current.conversation) === current.conversation) return current;
    await current?.stop();
    return new StdioProcess(this.#command, conversation ?? `process ${++this.#processes}`, this.trace);
  }

  #unsent({ body }: Draft): Decoded {
    const request = { method: 'POST', url: 'stdio:', headers: [], body };
    const failure = { kind: 'abandoned', message: this.stopped ?? 'Not sent.' } as const;
    return decodeExchange({ transport: 'stdio', startedAt: Date.now(), durationMs: 0, request, failure }, -1);
  }
}

/**
 * The scripted client over stdio. A request with a new `conversation`, or with `fresh`, ends the running process and
 * starts another, so conversations must not interleave. Call `close` in a `finally`.
 */
export function openStdioWire(command: StdioCommand, options: WireOptions = {}): StdioWire {
  return new StdioWire(command, options);
}
