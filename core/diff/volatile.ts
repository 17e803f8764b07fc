import type { Part } from './parts.ts';

/** A run of the characters that make up a time, an id, a number or Base64. */
const WORD = /([\w.:+/=-]+)/;

const wordsOf = ({ raw }: Part): string[] => raw.split(WORD);

/** The readable pieces of a word, such as `job` and `ok` in `job:17:ok`. */
function labelsIn(word = ''): Set<string> {
  return new Set(word.split(/[_.:+/=-]/).filter((piece) => /^[a-z]+\d?$/i.test(piece)));
}

/** A word that is steady must stay. One that varies must keep its steady labels. */
function fitsWord(olds: readonly (string | undefined)[], fresh: string | undefined): boolean {
  if (olds.every((word) => word === olds[0])) return fresh === olds[0];
  const [before, after] = [olds.map(labelsIn), labelsIn(fresh)];
  return [...(before[0] ?? [])].every((label) => after.has(label) || before.some((labels) => !labels.has(label)));
}

function keepsOpening(olds: readonly string[][], fresh: readonly string[]): boolean {
  const [usual = []] = olds;
  const steadyLength = usual.findIndex((word, at) => olds.some((words) => words[at] !== word));
  return usual.slice(0, steadyLength).every((word, at) => fresh[at] === word);
}

/** Whether a value differs from the old ones only where they differ from each other. */
export function fitsVolatile(olds: readonly Part[], fresh: Part): boolean {
  if (fresh.kind === 'number') return true;
  const [variants, words] = [olds.map(wordsOf), wordsOf(fresh)];
  const length = variants[0]?.length;
  if (variants.every((variant) => variant.length === length)) {
    const fitsAt = (word: string, at: number): boolean =>
      fitsWord(
        variants.map((variant) => variant[at]),
        word,
      );
    return words.length === length && words.every(fitsAt);
  }
  // The words do not line up, so only the two ends can be held against the new build.
  const backwards = variants.map((variant) => variant.toReversed());
  return keepsOpening(variants, words) && keepsOpening(backwards, words.toReversed());
}
