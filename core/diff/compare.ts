import type { Exchange } from '../exchange.ts';
import type { Difference } from '../results/diff.ts';
import { type Part, partsOf } from './parts.ts';
import { fitsVolatile } from './volatile.ts';

export interface Compared {
  differences: Difference[];
  /** Each place that was not held against the new build, with the reason. */
  masked: Map<string, string>;
}

const areEqual = (texts: readonly unknown[]): boolean => texts.every((one) => one === texts[0]);
const placesIn = ({ inner }: Part): string[] => [...(inner?.keys() ?? [])];
const entriesIn = ({ inner }: Part): string[] => [...(inner?.values() ?? [])].map(({ raw }) => raw);

/** A list whose entries have no names to go by, and change places. */
function isShuffled(olds: readonly Part[]): boolean {
  if (olds[0]?.kind !== 'array' || !areEqual(olds.map((part) => placesIn(part).join()))) return false;
  const lists = olds.map(entriesIn);
  return !areEqual(lists.map((list) => list.join())) && areEqual(lists.map((list) => list.sort().join()));
}

/** Whether `--ignore` names a place. `[*]` stands for any entry of a list. */
function isIgnored(where: string, ignored: readonly string[]): boolean {
  return [where, where.replace(/\[[^\]]*\]/g, '[*]')].some((form) =>
    ignored.some((name) => name.toLowerCase() === form.toLowerCase()),
  );
}

class Comparer implements Compared {
  readonly differences: Difference[] = [];
  readonly masked = new Map<string, string>();
  readonly #ignored: readonly string[];
  readonly #nowMs: number;

  constructor(ignored: readonly string[], nowMs: number) {
    this.#ignored = ignored;
    this.#nowMs = nowMs;
  }

  compare(where: string, olds: readonly Part[], fresh: Part): void {
    const old = olds[0] as Part;
    const isStable = areEqual(olds.map(({ raw }) => raw));
    if ((isStable && old.raw === fresh.raw) || this.#ignores(where)) return;
    if (!areEqual(olds.map(({ kind }) => kind))) this.masked.set(where, 'its type varies on the old build');
    else if (old.kind !== fresh.kind) this.#note(where, 'changed', old.raw, fresh.raw);
    else if (isShuffled(olds)) this.#compareEntries(where, old, fresh);
    else if (old.inner) this.#compareInner(where, olds, fresh);
    else if (!isStable && fitsVolatile(olds, fresh, this.#nowMs)) this.masked.set(where, 'it varies on the old build');
    else this.#note(where, 'changed', old.raw, fresh.raw);
  }

  #compareEntries(where: string, old: Part, fresh: Part): void {
    this.masked.set(where, 'its order varies on the old build');
    if (entriesIn(old).sort().join() !== entriesIn(fresh).sort().join())
      this.#note(where, 'changed', old.raw, fresh.raw);
  }

  #compareInner(where: string, olds: readonly Part[], fresh: Part): void {
    const old = olds[0] as Part;
    const steady = placesIn(old).filter((place) => olds.every(({ inner }) => inner?.has(place)));
    for (const place of steady) {
      const [before, after] = [olds.map(({ inner }) => inner?.get(place) as Part), fresh.inner?.get(place)];
      if (after) this.compare(place, before, after);
      else if (!this.#ignores(place)) this.#note(place, 'removed', before[0]?.raw ?? '', '');
    }
    const known = new Set(olds.flatMap(placesIn));
    const isSteady = known.size === steady.length;
    if (!isSteady) this.masked.set(where, 'its members vary on the old build');
    // Fields that come and go leave no room for another. Entries of a list do, and so do keys that are ids.
    const isField = (place: string): boolean => /^\D*$/.test(place.slice(where.length));
    if (!isSteady && !(old.kind === 'object' && [...known].every(isField))) return;
    for (const [place, { raw }] of fresh.inner ?? []) {
      if (!known.has(place) && !this.#ignores(place)) this.#note(place, 'added', '', raw);
    }
    if (isSteady) this.#compareOrder(where, olds, fresh);
  }

  #compareOrder(where: string, olds: readonly Part[], fresh: Part): void {
    const old = olds[0] as Part;
    const orderOf = (part: Part, other: Part): string =>
      placesIn(part)
        .filter((place) => other.inner?.has(place))
        .map((place) => (place.startsWith(where) ? place.slice(where.length).replace(/^\./, '') : place))
        .join(', ');
    const [before, after] = [orderOf(old, fresh), orderOf(fresh, old)];
    const hasSameMembers = placesIn(old).join() === placesIn(fresh).join();
    if (!areEqual(olds.map((part) => placesIn(part).join())))
      this.masked.set(where, 'its order varies on the old build');
    else if (before !== after) this.#note(where, 'reordered', before, after);
    else if (hasSameMembers && olds.every(({ layout }) => layout !== fresh.layout)) {
      // A change of serializer touches every level, and the first says as much as all.
      const isKnown = this.differences.some(({ change }) => change === 'reformatted');
      if (!isKnown) this.#note(where, 'reformatted', old.layout ?? '', fresh.layout ?? '');
    }
  }

  #ignores(where: string): boolean {
    const ignores = isIgnored(where, this.#ignored);
    if (ignores) this.masked.set(where, 'named by --ignore');
    return ignores;
  }

  #note(where: string, change: Difference['change'], old: string, fresh: string): void {
    this.differences.push({ where, change, old, new: fresh });
  }
}

/** A server that quotes its own address cannot quote the other build's. */
function withoutAddress(exchange: Exchange): Exchange {
  const { reply, request } = exchange;
  const host = /\/\/([^/?]+)/.exec(request.url)?.[1];
  if (!reply || host === undefined || !/[.:]/.test(host)) return exchange;
  return { ...exchange, reply: { ...reply, body: reply.body.replaceAll(host, '<own address>') } };
}

function withoutBody(exchange: Exchange): Exchange {
  return exchange.reply ? { ...exchange, reply: { ...exchange.reply, body: '' } } : exchange;
}

/** A reply that repeats an earlier one teaches nothing, and a large one is slow to take apart. */
function distinct(olds: readonly Exchange[]): Exchange[] {
  const keyOf = (exchange: Exchange): string => partsOf(withoutBody(exchange)).raw + exchange.reply?.body;
  return [...new Map(olds.map((exchange) => [keyOf(exchange), exchange])).values()];
}

/** Compares the new build's reply with the old build's replies to the same request, which show what is volatile. */
export function compareReplies(olds: readonly Exchange[], fresh: Exchange, ignored: readonly string[] = []): Compared {
  const comparer = new Comparer(ignored, fresh.startedAt);
  const [before, after] = [distinct(olds).map(withoutAddress), withoutAddress(fresh)];
  // Most bodies are equal, and need not be parsed.
  const isSameBody = before.every(({ reply }) => reply?.body === after.reply?.body);
  const parts = (exchange: Exchange): Part => partsOf(isSameBody ? withoutBody(exchange) : exchange);
  comparer.compare('reply', before.map(parts), parts(after));
  if (after.reply?.body !== fresh.reply?.body)
    comparer.masked.set("the server's own address", 'the builds listen apart');
  return { differences: comparer.differences, masked: comparer.masked };
}
