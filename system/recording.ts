import type { IncomingMessage } from 'node:http';
import type { Transform } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { constants, createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib';
import { messageOf } from '../core/errors.ts';
import type { Ending, HeaderLine, TransportFailure, WireReply } from '../core/exchange.ts';
import { headerLines, headerValues, mediaType } from '../core/headers.ts';

export const MOST_RECORDED_BYTES = 16 * 1024 * 1024;
const MOST_CHUNK_TIMINGS = 1000;

export interface RecordingOptions {
  /** `performance.now()` at the start of the exchange. */
  since: number;
  /** Of the decompressed body. Past it the recording ends as `too-large`. */
  mostBytes?: number | undefined;
  /** Called with each new piece of text, once `reply.body` includes it. */
  onText?: ((text: string) => void) | undefined;
}

export interface Recording {
  /** Grows as the reply arrives. Its ending is `open` until the recording ends. */
  reply: WireReply;
  /** Never rejects. */
  done: Promise<WireReply>;
  /** Ends the recording, unless it has ended. The connection is the caller's to close. */
  stop(ending: Ending): void;
}

/** Epoch milliseconds of a `performance.now()` reading. */
export function epochOf(reading: number): number {
  return performance.timeOrigin + reading;
}

function decompressorFor(headers: readonly HeaderLine[]): Transform | undefined {
  const encoding = headerValues(headers, 'Content-Encoding')[0]?.toLowerCase();
  // With these flush modes a body that was cut short still gives the text that it holds.
  if (encoding === 'br') return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  if (encoding === 'gzip' || encoding === 'deflate') return createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  if (encoding === 'zstd') return createZstdDecompress({ finishFlush: constants.ZSTD_e_flush });
  return undefined;
}

/** Records a reply as it arrives. It only listens, so the same reply can be piped elsewhere. */
export function recordReply(incoming: IncomingMessage, options: RecordingOptions): Recording {
  const { since, mostBytes = MOST_RECORDED_BYTES, onText } = options;
  const headers = headerLines(incoming.rawHeaders);
  const headersAfterMs = performance.now() - since;
  const reply: WireReply = { status: incoming.statusCode ?? 0, headers, body: '', ending: 'open', headersAfterMs };
  if (mediaType(headers) === 'text/event-stream') reply.chunks = [];
  const decompressor = decompressorFor(headers);
  const decoder = new StringDecoder();
  let room = mostBytes;
  let hasStopped = false;
  const { promise: done, resolve } = Promise.withResolvers<WireReply>();

  function stop(ending: Ending): void {
    if (hasStopped) return;
    reply.ending = ending;
    decompressor?.destroy();
    hasStopped = true;
    resolve(reply);
  }

  function take(bytes: Buffer): void {
    if (hasStopped) return;
    const text = decoder.write(bytes.subarray(0, room));
    room -= bytes.length;
    reply.body += text;
    if (reply.chunks?.length === MOST_CHUNK_TIMINGS) reply.chunks.pop();
    reply.chunks?.push({ afterMs: performance.now() - since, upTo: reply.body.length });
    onText?.(text);
    if (room < 0) stop('too-large');
  }

  const finish = (): void => stop(incoming.complete ? 'complete' : 'cut');
  // A reply that breaks off is reported through its ending.
  incoming.on('error', () => {});
  if (decompressor === undefined) {
    incoming.on('data', take).on('end', finish).on('close', finish);
  } else {
    decompressor.on('data', take).on('end', finish);
    decompressor.on('error', () => stop('cut'));
    incoming.on('data', (bytes) => decompressor.destroyed || decompressor.write(bytes));
    incoming.on('close', () => decompressor.end());
  }
  return { reply, done, stop };
}

const FAILURE_KINDS: [RegExp, TransportFailure['kind']][] = [
  [/^(ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL)$/, 'refused'],
  [/^(ENOTFOUND|EAI_)/, 'dns'],
  [/^(ECONNRESET|EPIPE)$/, 'reset'],
  [/^ETIMEDOUT$/, 'timeout'],
  [/^ABORT_ERR$/, 'abandoned'],
  [/^EPROTO$|TLS|SSL|CERT|SIGNATURE/, 'tls'],
];

/** Classifies an error from `node:http` or `node:https` that came before any reply. */
export function failureOf(error: unknown): TransportFailure {
  // A name with several addresses fails with one error for each, and no message of its own.
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error;
  const code = String((cause as NodeJS.ErrnoException | undefined)?.code);
  const kind = FAILURE_KINDS.find(([pattern]) => pattern.test(code))?.[1] ?? 'other';
  return { kind, message: messageOf(cause).trim() };
}
