import { readFileSync } from 'node:fs';
import { distance } from 'fastest-levenshtein';
import { type Document, isMap, isPair, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { messageOf, UsageError } from '../../core/errors.ts';

export type KeyPath = readonly PropertyKey[];
export type Mistake = { path: KeyPath; message: string };

const MOST_BYTES = 1_000_000;
const MOST_MISTAKES = 10;

/** What people write for a key when they come from Compose, Kubernetes or a client's configuration. */
const SYNONYMS: Record<string, string> = {
  services: 'servers',
  mcpservers: 'servers',
  fleets: 'deployments',
  environment: 'env',
  cmd: 'command',
  run: 'command',
  args: 'arguments',
  scale: 'replicas',
  instances: 'replicas',
  endpoint: 'url',
  balance: 'policy',
  name: 'tool',
};

/** Keys of a client's configuration for which a server or client here has no counterpart. */
const INSTEAD = new Map([
  ['args', ' Put the arguments in "command".'],
  ['cwd', ' Start the command with `cd FOLDER &&`.'],
]);

const KINDS: Record<string, string> = {
  object: 'keys with values',
  record: 'keys with values',
  array: 'a list',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

/** Causes of a syntax error that the parser's own message does not name. */
const SYNTAX_HINTS: [sign: RegExp, hint: string][] = [
  [/^```/m, ' Remove the Markdown fence (```) around it.'],
  [/\u00a0/, ' The file holds a no-break space, as text copied from a web page does. Replace it with a plain one.'],
  [/^[^#"'\n]*\{[^"'\n]*\$\{/m, ' Inside { }, put quotes around a value with a variable.'],
];

/** ` Did you mean …?`, or else the choices. */
export function likelyIntent(written: string, choices: readonly string[]): string {
  const lower = written.toLowerCase();
  const gap = (choice: string): number => (choice === SYNONYMS[lower] ? 0 : distance(lower, choice.toLowerCase()));
  const [nearest] = choices.toSorted((left, right) => gap(left) - gap(right));
  if (nearest === undefined) return '';
  const isNear = gap(nearest) <= Math.max(1, Math.floor(written.length / 3) + 1) && gap(nearest) < written.length;
  return isNear ? ` Did you mean "${nearest}"?` : ` Choose from: ${choices.slice(0, 20).join(', ')}.`;
}

function valueAt(value: unknown, path: KeyPath): unknown {
  return path.reduce((parent, key) => (parent as Record<PropertyKey, unknown> | undefined)?.[key], value);
}

function mistakesIn(issue: z.core.$ZodIssue, value: unknown, above: KeyPath = []): Mistake[] {
  const path = [...above, ...issue.path];
  const found = valueAt(value, path);
  if (issue.code === 'unrecognized_keys') {
    const known = issue.message.split(' ');
    const hint = (key: string): string => (known.includes('command') && INSTEAD.get(key)) || likelyIntent(key, known);
    return issue.keys.map((key) => ({ path: [...path, key], message: `Unknown key.${hint(key)}` }));
  }
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    const isWrongType = (inner: z.core.$ZodIssue): boolean => inner.code === 'invalid_type' && inner.path.length === 0;
    const nearest = issue.errors.find((issues) => !issues.some(isWrongType));
    if (nearest) return nearest.flatMap((inner) => mistakesIn(inner, value, path));
  }
  if (issue.code === 'invalid_union' && 'options' in issue && Array.isArray(issue.options)) {
    return [{ path, message: `Unknown value.${likelyIntent(String(found), issue.options.map(String))}` }];
  }
  if (issue.code === 'invalid_key') return issue.issues.map(({ message }) => ({ path, message }));
  if (found === undefined && path.length > 0) return [{ path, message: 'This key is required.' }];
  if (issue.code === 'invalid_value') {
    return [{ path, message: `Unknown value.${likelyIntent(String(found), issue.values.map(String))}` }];
  }
  const wanted = issue.code === 'invalid_type' && KINDS[issue.expected];
  if (wanted && found === null) return [{ path, message: `This is empty. Give it ${wanted}, or remove it.` }];
  if (wanted)
    return [{ path, message: `Give ${wanted}, not ${KINDS[Array.isArray(found) ? 'array' : typeof found]}.` }];
  return [{ path, message: `${issue.message.replace(/\.$/, '')}.` }];
}

/** zod does not say which keys an object allows, so they travel in the issue's message. */
const listKnownKeys: z.core.$ZodErrorMap = (issue) =>
  issue.code === 'unrecognized_keys' ? Object.keys((issue.inst as z.ZodObject).shape).join(' ') : undefined;

function offsetOf(node: unknown, path: KeyPath, fallback = 0): number {
  const [key, ...rest] = path;
  if (isMap(node)) {
    const pair = node.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
    if (pair) return offsetOf(pair.value, rest, (pair.key as Node).range?.[0]);
  }
  const item = isSeq(node) && typeof key === 'number' ? (node.items[key] as Node | undefined) : undefined;
  return item ? offsetOf(item, rest, item.range?.[0]) : fallback;
}

/** YAML reads 1.10 as 1.1 and rounds a long number, but a variable or a header is text. */
function keepAsTyped(document: Document): void {
  visit(document, {
    Scalar(_, scalar, path) {
      const [section, , key = '', name] = path.filter(isPair).map((pair) => String(pair.key));
      const isText = section !== 'call' && ['env', 'headers'].includes(key) && name !== undefined;
      if (isText && ['number', 'boolean'].includes(typeof scalar.value)) scalar.value = scalar.source;
    },
  });
}

function readText(file: string): string {
  try {
    const bytes = readFileSync(file);
    if (bytes.length > MOST_BYTES) throw new Error('it is larger than 1 MB');
    if (bytes.includes(0)) throw new Error('it is not UTF-8 text; save it as UTF-8');
    return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new UsageError(`Cannot read ${file}: ${isMissing ? 'there is no such file' : messageOf(error)}.`);
  }
}

export interface YamlFile<T> {
  value: T;
  /** Throws a UsageError that gives the file, line and key of each mistake, if there is one. */
  reject(mistakes: readonly Mistake[]): void;
}

/** Reads and validates a YAML file. Its errors never quote a line, since one may hold a credential. */
export function readYaml<T>(file: string, schema: z.ZodType<T>): YamlFile<T> {
  const lineCounter = new LineCounter();
  const text = readText(file);
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const [syntax] = document.errors;
  if (syntax) {
    const hint = SYNTAX_HINTS.find(([sign]) => sign.test(text))?.[1] ?? '';
    throw new UsageError(`${at(syntax.pos[0])}: This is not valid YAML: ${syntax.message}.${hint}`);
  }

  function reject(mistakes: readonly Mistake[]): void {
    const lines = mistakes.slice(0, MOST_MISTAKES).map(({ path, message }) => {
      return `${at(offsetOf(document.contents, path))}: ${path.length > 0 ? `${path.join('.')}: ` : ''}${message}`;
    });
    if (lines.length > 0) throw new UsageError(lines.join('\n'));
  }

  keepAsTyped(document);
  let plain: unknown;
  try {
    plain = document.toJS() ?? {};
  } catch (error) {
    throw new UsageError(`${file}: This is not valid YAML: ${messageOf(error)}.`);
  }
  const parsed = schema.safeParse(plain, { error: listKnownKeys });
  reject(parsed.error?.issues.flatMap((issue) => mistakesIn(issue, plain)) ?? []);
  return { value: parsed.data as T, reject };
}
