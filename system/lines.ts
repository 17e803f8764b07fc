import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { MOST_RECORDED_BYTES } from './recording.ts';

/** Reports each line that is not blank, and leaves the bytes as they are for a pipe. An overlong line is passed over. */
export function onLines(stream: Readable, onLine: (line: string) => void): void {
  const decoder = new StringDecoder();
  let partial = '';
  function finishLine(): void {
    if (partial.length <= MOST_RECORDED_BYTES && partial.trim() !== '') onLine(partial.replace(/\r$/, ''));
    partial = '';
  }
  stream.on('end', finishLine).on('data', (bytes: Buffer) => {
    for (const [at, piece] of decoder.write(bytes).split('\n').entries()) {
      if (at > 0) finishLine();
      if (partial.length <= MOST_RECORDED_BYTES) partial += piece;
    }
  });
}
