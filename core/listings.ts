// A list as a client reads it: page after page, each asked for with the cursor of the one before.
import type { Decoded } from './decoder.ts';
import { asString } from './jsonrpc.ts';
import { RESULT_SHAPES } from './shapes.ts';
import { view } from './views.ts';

export function entriesOf({ method = '', result }: Decoded): unknown[] | undefined {
  const entries = result?.[RESULT_SHAPES.get(method)?.list?.field ?? ''];
  return Array.isArray(entries) ? entries : undefined;
}

export class Listing {
  readonly first: Decoded;
  last: Decoded;
  readonly pages: Decoded[] = [];
  /** Whether the last page is an earlier one over again, cursor included. */
  loops = false;
  readonly #givers = new Map<string | undefined, Decoded>();

  constructor(first: Decoded) {
    this.first = first;
    this.last = first;
    this.add(first);
  }

  /** An empty cursor is a cursor on the modern lane. Legacy clients take it for the end. */
  get nextCursor(): string | undefined {
    const cursor = asString(this.last.result?.nextCursor);
    return cursor === '' && this.last.asked !== 'modern' ? undefined : cursor;
  }

  get isWhole(): boolean {
    return entriesOf(this.last) !== undefined && this.nextCursor === undefined;
  }

  add(page: Decoded): void {
    this.pages.push(page);
    this.last = page;
    // A cursor may stay the same while the server moves on.
    const before = this.#givers.get(this.nextCursor);
    this.loops = before !== undefined && JSON.stringify(entriesOf(before)) === JSON.stringify(entriesOf(page));
    this.#givers.set(this.nextCursor, page);
  }
}

/** Each reading of a list. One whose cursor drew an error ends with that exchange. */
export const listings = view((trace): Listing[] => {
  const all: Listing[] = [];
  const waiting = new Map<string, Listing[]>();
  for (const page of trace) {
    const { method = '', params, sessionSent, exchange, error, status = 200 } = page;
    const cursor = asString(params?.cursor);
    const isRefusal = cursor !== undefined && error !== undefined && (status === 200 || status === 400);
    if (!RESULT_SHAPES.get(method)?.list || (entriesOf(page) === undefined && !isRefusal)) continue;
    const readersOf = (awaited: string): Listing[] => {
      const key = JSON.stringify([exchange.request.url, exchange.conversation, sessionSent, method, awaited]);
      return waiting.get(key) ?? (waiting.set(key, []).get(key) as Listing[]);
    };
    const listing = cursor === undefined ? new Listing(page) : readersOf(cursor).pop();
    if (listing === undefined) continue;
    if (cursor === undefined) all.push(listing);
    else listing.add(page);
    if (listing.nextCursor !== undefined && !listing.loops) readersOf(listing.nextCursor).push(listing);
  }
  return all;
});
