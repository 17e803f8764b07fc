// The `lines` protocol: the lab drives a program's SDK client with one JSON line for each operation.
import { z } from 'zod';
import { CouldNotTell } from '../core/errors.ts';
import { describeExit, startChild } from '../system/child.ts';
import { onLines } from '../system/lines.ts';
import type { ClientCommand } from './command.ts';
import { sdkWalker } from './journey.ts';
import { OutOfPatience, patiently } from './patience.ts';
import type { Connection, CreateConnection } from './sdk/connection.ts';
import type { Walker } from './subject.ts';

const START_TIMEOUT_MS = 60_000;

const lineSchema = z.union([
  z.object({ ready: z.literal(true) }),
  z.object({ connection: z.int(), event: z.enum(['progress', 'tools-changed']) }),
  z.object({ id: z.int(), error: z.string() }),
  z.strictObject({ id: z.int(), result: z.unknown().optional(), error: z.null().optional() }),
]);
const RESULTS = {
  connect: z.object({ version: z.string(), capabilities: z.array(z.string()).nullish() }),
  list: z.object({ names: z.array(z.string()) }),
  call: z.object({ text: z.string(), isError: z.boolean().nullish() }),
  prompt: z.unknown(),
  read: z.unknown(),
  watch: z.unknown(),
  close: z.unknown(),
};
type Operation = keyof typeof RESULTS;
type Handlers = { progress?: (() => void) | undefined; 'tools-changed'?: () => void };

/** Any line that is not the protocol's is the client's own logging. */
function readLine(line: string): z.infer<typeof lineSchema> | undefined {
  try {
    return lineSchema.safeParse(JSON.parse(line.trim())).data;
  } catch {
    return undefined;
  }
}

class Driver {
  readonly handlers = new Map<number, Handlers>();
  readonly #command;
  readonly #child;
  readonly #ready = Promise.withResolvers<void>();
  readonly #pending = new Map<number, PromiseWithResolvers<unknown> & { connection: number }>();
  #ended: CouldNotTell | undefined;
  #lastId = 0;

  constructor({ command, cwd, env }: ClientCommand) {
    this.#command = command;
    this.#child = startChild(command, { shell: true, cwd, env });
    onLines(this.#child.process.stdout, (line) => this.#hear(line));
    void this.#child.exited.then((exit) => {
      this.#ended = this.#fault(`${describeExit(exit)}. ${this.#child.lastErrors()}`);
      for (const waiting of [this.#ready, ...this.#pending.values()]) waiting.reject(this.#ended);
    });
  }

  #fault(what: string): CouldNotTell {
    return new CouldNotTell(`The client \`${this.#command}\` ${what}`.trim());
  }

  #hear(text: string): void {
    const line = readLine(text);
    if (line === undefined) return;
    if ('ready' in line) this.#ready.resolve();
    else if ('event' in line) this.handlers.get(line.connection)?.[line.event]?.();
    else if (typeof line.error === 'string') this.#pending.get(line.id)?.reject(new Error(line.error));
    else this.#pending.get(line.id)?.resolve(line.result);
  }

  async untilReady(): Promise<void> {
    await patiently(this.#ready.promise, START_TIMEOUT_MS).catch((error) => {
      throw error instanceof OutOfPatience ? this.#fault('did not write {"ready":true}. Is it a lines client?') : error;
    });
  }

  nextId(): number {
    return ++this.#lastId;
  }

  async ask<Op extends Operation>(connection: number, op: Op, fields = {}): Promise<z.infer<(typeof RESULTS)[Op]>> {
    if (this.#ended) throw this.#ended;
    const id = this.nextId();
    const reply = { ...Promise.withResolvers<unknown>(), connection };
    this.#pending.set(id, reply);
    this.#child.process.stdin.write(`${JSON.stringify({ id, connection, op, ...fields })}\n`);
    const { data, error } = RESULTS[op].safeParse(await reply.promise.finally(() => this.#pending.delete(id)));
    if (error) throw this.#fault(`gave a result for "${op}" that the lab cannot read:\n${z.prettifyError(error)}`);
    return data as never;
  }

  forget(connection: number): void {
    this.handlers.delete(connection);
    for (const reply of this.#pending.values()) {
      if (reply.connection === connection) reply.reject(new Error('The connection was closed.'));
    }
  }

  async stop(): Promise<void> {
    await this.#child.stop();
  }
}

function connectionTo(driver: Driver, url: string, elicitation: boolean): Connection {
  const id = driver.nextId();
  const handlers: Handlers = {};
  driver.handlers.set(id, handlers);
  let connected: z.infer<typeof RESULTS.connect> | undefined;
  let closing: Promise<unknown> | undefined;
  const endSession = async (): Promise<void> => {
    closing ??= driver.ask(id, 'close');
    await closing;
  };

  return {
    async connect() {
      connected = await driver.ask(id, 'connect', { url, elicitation });
    },
    version: () => connected?.version,
    // A client that skips discovery has seen no capabilities, and its journey must still reach the server.
    offers: (listing) => (connected?.capabilities ?? ['tools']).includes(listing),
    list: async (kind) => (await driver.ask(id, 'list', { kind })).names,
    async callTool(call, onProgress) {
      handlers.progress = onProgress;
      const { text, isError } = await driver.ask(id, 'call', { ...call, progress: onProgress !== undefined });
      return { isError: isError ?? false, content: [{ type: 'text', text }] };
    },
    getPrompt: (name) => driver.ask(id, 'prompt', { name }),
    readResource: (uri) => driver.ask(id, 'read', { uri }),
    async watchTools(onChange) {
      handlers['tools-changed'] = onChange;
      await driver.ask(id, 'watch');
    },
    endSession,
    async close() {
      endSession().catch(() => {});
      driver.forget(id);
    },
  };
}

export function linesWalker(client: ClientCommand): Walker {
  let driver: Driver | undefined;

  async function load(): Promise<CreateConnection> {
    const started = new Driver(client);
    driver = started;
    await started.untilReady();
    return (url, { elicitation = false } = {}) => connectionTo(started, url, elicitation);
  }

  return { walk: sdkWalker({ features: client.features ?? {}, load }).walk, close: async () => driver?.stop() };
}
