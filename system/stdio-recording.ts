import type { Exchange, TransportFailure } from '../core/exchange.ts';
import { asObject, isResponse, type Message, messagesIn } from '../core/jsonrpc.ts';
import { META } from '../core/protocol.ts';
import { epochOf } from './recording.ts';

export interface StdioRecorderOptions {
  /** The label of this process's exchanges. */
  conversation: string;
  onStart?: (exchange: Exchange) => void;
  /** Called when a line joins an exchange that is still waiting for its response. */
  onProgress?: (exchange: Exchange) => void;
  onEnd: (exchange: Exchange) => void;
}

const now = (): number => epochOf(performance.now());

/**
 * Turns the lines to and from one stdio server into exchanges. A line that answers nothing joins the latest request
 * that is waiting or, where none is, makes an exchange with an empty request.
 */
export class StdioRecorder {
  readonly #options: StdioRecorderOptions;
  readonly #waiting = new Map<unknown, Exchange>();

  constructor(options: StdioRecorderOptions) {
    this.#options = options;
  }

  /** A line written to the server, without its line break. Anything but a request ends at once. */
  sent(line: string): Exchange {
    const exchange = this.#start(line);
    const request = messagesIn(line).find((message) => 'method' in message && 'id' in message);
    if (request === undefined) this.#options.onEnd(exchange);
    else {
      const displaced = this.#waiting.get(request.id);
      if (displaced) this.giveUp(displaced, { kind: 'abandoned', message: 'Its id was used again.' });
      this.#waiting.set(request.id, exchange);
    }
    return exchange;
  }

  /** A line of the server's standard output, without its line break. */
  received(line: string): void {
    const messages = messagesIn(line);
    const response = messages.find(isResponse);
    const id = response ? this.#answeredBy(response) : this.#concernedBy(messages[0]);
    const waiting = this.#waiting.get(id);
    const exchange = waiting ?? this.#start('');
    const afterMs = now() - exchange.startedAt;
    exchange.reply ??= { status: 0, headers: [], body: '', ending: 'open', headersAfterMs: afterMs };
    exchange.reply.body += `${line}\n`;
    if (waiting && !response) return void this.#options.onProgress?.(exchange);
    exchange.reply.ending = 'complete';
    this.#end(exchange, id);
  }

  awaits(exchange: Exchange): boolean {
    return [...this.#waiting.values()].includes(exchange);
  }

  /** Stops waiting for one request's response. */
  giveUp(exchange: Exchange, failure?: TransportFailure): void {
    const [id] = [...this.#waiting].find(([, waiting]) => waiting === exchange) ?? [];
    if (id === undefined) return;
    if (failure) exchange.failure = failure;
    if (exchange.reply && failure) exchange.reply.ending = failure.kind === 'timeout' ? 'timeout' : 'cut';
    this.#end(exchange, id);
  }

  /** Ends every request that is waiting: because the server ended by itself or, with no exit, because the client left. */
  close(exit?: Exchange['exit']): void {
    const how = exit?.signal ? `was ended by ${exit.signal}` : `exited with code ${exit?.code}`;
    for (const exchange of [...this.#waiting.values()]) {
      if (exit) exchange.exit = exit;
      this.giveUp(
        exchange,
        exit ? { kind: 'exited', message: `The server ${how}.` } : { kind: 'abandoned', message: 'The client left.' },
      );
    }
  }

  #start(body: string): Exchange {
    const { conversation, onStart } = this.#options;
    const request = { method: 'POST', url: 'stdio:', headers: [], body };
    const exchange: Exchange = { transport: 'stdio', startedAt: now(), durationMs: 0, request, conversation };
    onStart?.(exchange);
    return exchange;
  }

  #end(exchange: Exchange, id: unknown): void {
    this.#waiting.delete(id);
    exchange.durationMs = now() - exchange.startedAt;
    this.#options.onEnd(exchange);
  }

  /** An error with no id can only be placed when one request is waiting. */
  #answeredBy({ id }: Message): unknown {
    return id ?? (this.#waiting.size === 1 ? [...this.#waiting.keys()][0] : id);
  }

  #concernedBy(message: Message | undefined): unknown {
    const subscription = asObject(asObject(message?.params)?._meta)?.[META.subscriptionId];
    return this.#waiting.has(subscription) ? subscription : [...this.#waiting.keys()].at(-1);
  }
}
