const MOST_DEPTH = 256;

/** Where the depth of JSON text, counted from `from`, first passes a test. */
export function whereDepth(text: string, from: number, isWanted: (depth: number) => boolean): number | undefined {
  let depth = 0;
  let isInString = false;
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (character === '"') isInString = !isInString;
    else if (isInString) at += character === '\\' ? 1 : 0;
    else if ((character === '}' || character === ']') && isWanted(--depth)) return at;
    else if ((character === '{' || character === '[') && isWanted(++depth)) return at;
  }
  return undefined;
}

/** Where JSON text first nests deeper than code that recurses can safely follow. */
export function tooDeepAt(text: string): number | undefined {
  return whereDepth(text, 0, (depth) => depth > MOST_DEPTH);
}
