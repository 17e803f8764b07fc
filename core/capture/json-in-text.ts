import { asObject, type JsonObject, parseJson } from '../jsonrpc.ts';

export interface Found {
  value: JsonObject;
  start: number;
  end: number;
}

interface Open {
  start: number;
  isWanted: boolean;
  /** How many wanted objects it holds, one inside another. */
  nesting: number;
}

/**
 * What follows a JSON string's opening quote, up to the closing one or the end of the line. The usual pattern keeps a
 * stack frame for each escape, and overflows on a string of some megabytes.
 */
export const STRING_CONTENT = String.raw`[^\n]*?(?="(?<=[^\\](?:\\\\)*")|\n|$)`;

/** Each level is parsed on its own, so the cost is bounded by this many times the text's length. */
const MOST_NESTING = 8;

/** The outermost JSON objects with one of these keys, wherever they stand in a text and however they are indented. */
export function objectsWith(keys: readonly string[], text: string): Found[] {
  const quotedKeys = keys.map((key) => `"${key}"`);
  const token = new RegExp(`[{}]|"${STRING_CONTENT}"?`, 'g');
  const found: Found[] = [];
  const open: Open[] = [];
  for (;;) {
    // Outside an object, a quote is only prose.
    if (open.length === 0) token.lastIndex = (text.indexOf('{', token.lastIndex) + 1 || text.length + 1) - 1;
    const match = token.exec(text);
    if (match === null) return found;
    const current = open.at(-1);
    if (match[0] === '{') open.push({ start: match.index, isWanted: false, nesting: 0 });
    else if (current && match[0] !== '}') current.isWanted ||= quotedKeys.includes(match[0]);
    else if (current) {
      const { start, isWanted, nesting } = current;
      open.pop();
      const outer = open.at(-1);
      if (outer) outer.nesting = Math.max(outer.nesting, nesting + Number(isWanted));
      const value = isWanted && nesting < MOST_NESTING && asObject(parseJson(text.slice(start, token.lastIndex)));
      if (!value || !keys.some((key) => key in value)) continue;
      while ((found.at(-1)?.start ?? -1) > start) found.pop();
      found.push({ value, start, end: token.lastIndex });
    }
  }
}

/** Loggers often quote a message as a JSON string. This takes that one layer off the lines that have it. */
export function unquoted(text: string): string {
  if (!text.includes('\\"')) return text;
  const isQuoted = (line: string): boolean => /\\"(?:jsonrpc|code)\\"/.test(line) && !line.includes('"jsonrpc"');
  const unquote = (line: string): string =>
    line.slice(0, line.indexOf('{\\"')).replace(/[{"]/g, ' ') +
    line.slice(line.indexOf('{\\"')).replace(/\\(["\\])/g, '$1');
  return text
    .split('\n')
    .map((line) => (isQuoted(line) && line.includes('{\\"') ? unquote(line) : line))
    .join('\n');
}
