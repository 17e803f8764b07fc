import type { Part } from './parts.ts';

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const ISO_TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?/;
/** These are words of their own even inside a longer one, so that what stands beside them is held exactly. */
const WELL_KNOWN = new RegExp(`(${UUID.source}|${ISO_TIME.source})`, 'i');
/** A run of the characters that make up a time, an id, a number or Base64. */
const WORD = /([\w.:+/=-]+)/;
const NUMBER = /-?\d+(?:\.\d+)?/g;
const DAY_MS = 86_400_000;

const wordsOf = ({ raw }: Part): string[] =>
  raw.split(WELL_KNOWN).flatMap((piece, at) => (at % 2 === 1 ? piece : piece.split(WORD)));

export const withoutNumbers = (text: string): string => text.replace(NUMBER, '0');

/** The readable pieces of a word, such as `job` and `ok` in `job:17:ok`. */
function labelsIn(word: string): Set<string> {
  return new Set(word.split(/[_.:+/=-]/).filter((piece) => /^[a-z]+\d?$/i.test(piece)));
}

/** What a word that varies can be known to hold: an id, a time in some notation, or a number. */
function keepsForm(olds: readonly string[], fresh: string, nowMs: number): boolean {
  const holdsNow = (unitMs: number) => (word: string) =>
    (word.match(/\d+/g) ?? []).some((digits) => Math.abs(Number(digits) * unitMs - nowMs) < DAY_MS);
  const forms = [(word: string) => UUID.test(word), (word: string) => ISO_TIME.test(word), holdsNow(1), holdsNow(1000)];
  const isNumeric = new Set(olds.map(withoutNumbers)).size === 1;
  return (!isNumeric || /\d/.test(fresh)) && forms.every((has) => has(fresh) || !olds.every(has));
}

/** A word that is steady must stay. One that varies must keep its form and its steady labels. */
function fitsWord(olds: readonly string[], fresh: string, nowMs: number): boolean {
  if (olds.every((word) => word === olds[0])) return fresh === olds[0];
  const [before, after] = [olds.map(labelsIn), labelsIn(fresh)];
  const steady = [...(before[0] ?? [])].filter((label) => before.every((labels) => labels.has(label)));
  return steady.every((label) => after.has(label)) && keepsForm(olds, fresh, nowMs);
}

function keepsOpening(olds: readonly string[][], fresh: readonly string[]): boolean {
  const [usual = []] = olds;
  const steadyLength = usual.findIndex((word, at) => olds.some((words) => words[at] !== word));
  return usual.slice(0, steadyLength).every((word, at) => fresh[at] === word);
}

/** Whether a value differs from the old ones only where, and as, they differ from each other. */
export function fitsVolatile(olds: readonly Part[], fresh: Part, nowMs: number): boolean {
  if (fresh.kind === 'opaque') return true;
  const [variants, words] = [olds.map(wordsOf), wordsOf(fresh)];
  const length = variants[0]?.length;
  if (variants.every((variant) => variant.length === length)) {
    const oldsAt = (at: number): string[] => variants.map((variant) => variant[at] as string);
    return words.length === length && words.every((word, at) => fitsWord(oldsAt(at), word, nowMs));
  }
  // The words do not line up, so only the two ends can be held against the new build.
  const backwards = variants.map((variant) => variant.toReversed());
  return keepsOpening(variants, words) && keepsOpening(backwards, words.toReversed());
}
