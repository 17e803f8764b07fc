import { harEntry } from '../../core/capture/har.ts';
import type { Redactor } from '../../core/capture/redact.ts';
import { decodeExchange } from '../../core/decode.ts';
import { messageOf } from '../../core/errors.ts';
import type { Exchange } from '../../core/exchange.ts';
import { LiveJudge } from '../../core/explain/live.ts';
import type { Explanation } from '../../core/results/explain.ts';
import { terminalOf } from '../../report/layout.ts';
import { blocksToTerminal } from '../../report/terminal.ts';
import { withModernProbes } from '../../report/views/explain.ts';
import { exchangeLine } from '../../report/views/tap.ts';
import type { HarFile } from './har-file.ts';

/** Redacting, saving and judging wait this long, so that they are done in batches and never delay the reply at hand. */
const BATCH_MS = 50;
const MOST_OPEN_CHARACTERS = 2 ** 20;
/** A reader that has stopped must not make the tap's memory grow. */
const MOST_UNREAD_BYTES = 2 ** 20;

/** Only whole lines, since half a secret would not be recognised. */
function soFar(exchange: Exchange): Exchange {
  if (exchange.reply === undefined) return exchange;
  const { body, chunks } = exchange.reply;
  const length = body.lastIndexOf('\n', MOST_OPEN_CHARACTERS) + 1;
  const reply = { ...exchange.reply, body: body.slice(0, length) };
  return { ...exchange, reply: chunks ? { ...reply, chunks: chunks.filter(({ upTo }) => upTo <= length) } : reply };
}

/** Saves, prints and judges what a tap sees. Whatever it has printed is already in the file. */
export class Recorder {
  /** Why the file stopped growing, if it did. */
  problem: string | undefined;
  readonly #file: HarFile;
  readonly #redactor: Redactor;
  readonly #output: NodeJS.WriteStream;
  readonly #judge = new LiveJudge();
  /** Each exchange under way, with its redacted state unless it has changed since. */
  readonly #open = new Map<Exchange, Exchange | undefined>();
  readonly #announced = new WeakSet<Exchange>();
  #ended: Exchange[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(file: HarFile, redactor: Redactor, output: NodeJS.WriteStream) {
    this.#file = file;
    this.#redactor = redactor;
    this.#output = output;
  }

  readonly onProgress = (exchange: Exchange): void => {
    this.#open.set(exchange, undefined);
    this.#timer ??= setTimeout(() => this.#flush(), BATCH_MS);
  };

  readonly onStart = this.onProgress;

  readonly onEnd = (exchange: Exchange): void => {
    this.onProgress(exchange);
    this.#open.delete(exchange);
    this.#ended.push(exchange);
  };

  close(): Explanation {
    this.#flush();
    this.#file.close();
    return withModernProbes(this.#judge.explanation());
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const ended = this.#redactor.trace(this.#ended);
    this.#ended = [];
    const terminal = terminalOf(this.#output);
    const lines = ended.map((exchange) => exchangeLine(this.#judge.add(exchange), terminal));
    const open = Array.from(this.#open, ([exchange, known]) => {
      const redacted = known ?? this.#redactor.exchange(soFar(exchange));
      this.#open.set(exchange, redacted);
      if (exchange.reply && !this.#announced.has(exchange)) {
        this.#announced.add(exchange);
        lines.push(exchangeLine(decodeExchange(redacted), terminal));
      }
      return redacted;
    });
    lines.push(this.#save(ended, open));
    const findings = this.#judge.newFindings(open);
    if (this.#output.writableLength < MOST_UNREAD_BYTES) this.#output.write(lines.join(''));
    if (findings.length > 0) this.#output.write(`\n${blocksToTerminal([{ type: 'findings', findings }], terminal)}\n`);
  }

  /** A full disk must not take the user's client down with it. Gives a line to print, if there is news. */
  #save(ended: readonly Exchange[], open: readonly Exchange[]): string {
    if (this.problem !== undefined) return '';
    try {
      this.#file.update(ended.map(harEntry), open.map(harEntry));
      return '';
    } catch (error) {
      this.problem = `${this.#file.path} holds only the earlier exchanges: ${messageOf(error)}.`;
      return `${this.problem} Traffic still passes.\n`;
    }
  }
}
