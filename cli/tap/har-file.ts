import { closeSync, ftruncateSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname, format, parse } from 'node:path';
import { HAR_HEAD, HAR_TAIL } from '../../core/capture/har.ts';
import { messageOf, UsageError } from '../../core/errors.ts';

/** A host starts its servers again and again with the same arguments, so a name that is taken gets a number. */
function create(wanted: string): { path: string; descriptor: number } {
  const { dir, name, ext } = parse(wanted);
  mkdirSync(dirname(wanted), { recursive: true });
  for (let number = 1; ; number++) {
    const path = number === 1 ? wanted : format({ dir, name: `${name}-${number}`, ext });
    try {
      return { path, descriptor: openSync(path, 'wx', 0o600) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

/** A HAR file that is whole JSON after every write, so that killing the writer loses nothing that was written. */
export class HarFile {
  readonly path: string;
  readonly #descriptor: number;
  /** The bytes that will not change again. After them come the entries still under way, and the tail. */
  #settled = 0;
  #size = 0;

  constructor(wanted: string) {
    try {
      ({ path: this.path, descriptor: this.#descriptor } = create(wanted));
      this.#write(HAR_HEAD, HAR_TAIL);
    } catch (error) {
      throw new UsageError(`Cannot write ${wanted}: ${messageOf(error)}. Choose another place with --out.`);
    }
  }

  /** Adds the ended entries, and replaces the open ones. If that fails, the file keeps what had ended before. */
  update(ended: readonly string[], open: readonly string[]): void {
    const isFirst = this.#settled === Buffer.byteLength(HAR_HEAD);
    const listed = [...ended, ...open].map((entry, at) => (isFirst && at === 0 ? entry : `,\n${entry}`));
    try {
      this.#write(listed.slice(0, ended.length).join(''), listed.slice(ended.length).join('') + HAR_TAIL);
    } catch (error) {
      this.#size = 0;
      this.#write('', HAR_TAIL);
      throw error;
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #write(lasting: string, passing: string): void {
    const length = Buffer.byteLength(lasting) + Buffer.byteLength(passing);
    // Spaces cover what is left of a longer ending, so that one write goes from valid JSON to valid JSON.
    const bytes = Buffer.from(lasting + passing + ' '.repeat(Math.max(0, this.#size - this.#settled - length)));
    for (let done = 0; done < bytes.length;) {
      done += writeSync(this.#descriptor, bytes, done, bytes.length - done, this.#settled + done);
    }
    this.#size = this.#settled + length;
    this.#settled += Buffer.byteLength(lasting);
    ftruncateSync(this.#descriptor, this.#size);
  }
}
