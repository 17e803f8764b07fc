import { encodeBase64 } from '../base64.ts';
import { parseJson } from '../jsonrpc.ts';
import { STRING_CONTENT } from './json-in-text.ts';

export const REDACTED = '[redacted]';

const ALIAS = /^(?:session|secret)-alias-(\d+)/;
const PLACEHOLDER = /\[redacted\]|%5Bredacted%5D|(?:session|secret)-alias-\d/;
const NOT_VISIBLE = ' (not visible ASCII)';
const LONG_WORD = /[\w-]{16,}/g;
const VERSION = /^\d{4}-\d\d-\d\d$/;
const SHORTEST_ECHO = 4;
// A tap may run for days, so what it remembers is bounded.
const MOST_WORDS = 50_000;
const MOST_RECENT = 64;

/** A JSON string, with the key before it and the colon after it, where it has them. */
const JSON_STRING = new RegExp(`("${STRING_CONTENT}"?)(?:(\\s*:\\s*)("${STRING_CONTENT}"?)?)?`, 'g');
const PROTOCOL_KEY = /^"(?:jsonrpc|id|method|name|uri|type|mode|action|x-mcp-header|resultType|cacheScope|\w*Token)"$/;

/** Too unlike a word or a number to appear in a message by chance. */
export function isDistinctive(value: string): boolean {
  return value.length >= 32 || (value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value));
}

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}

export function percentDecoded(text: string): string {
  return new URLSearchParams(`v=${text.replaceAll('&', '%26').replaceAll('+', '%2B')}`).get('v') ?? text;
}

/** Inside a longer text a secret's Base64 depends on where it starts. These are the three parts that stay the same. */
function base64Forms(secret: string): string[] {
  const forms = [0, 1, 2].map((shift) =>
    encodeBase64(' '.repeat(shift) + secret)
      .replace(/.=+$/, '')
      .slice(shift && shift + 1),
  );
  return [encodeBase64(secret), ...forms, ...forms.map((form) => form.replaceAll('+', '-').replaceAll('/', '_'))];
}

function textForms(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inForm = new URLSearchParams({ v: secret }).toString().slice(2);
  const inUrl = encodeURIComponent(percentDecoded(inForm.replaceAll('+', ' ')));
  return [
    ...new Set([JSON.stringify(inJson).slice(1, -1), inJson.replaceAll('/', '\\/'), inJson, inForm, inUrl, secret]),
  ];
}

function remember<Value>(map: Map<string, Value>, key: string, value: Value, most: number): void {
  map.set(key, value);
  if (map.size <= most) return;
  // Forgetting half at a time keeps this linear.
  for (const oldest of [...map.keys()].slice(0, most / 2)) map.delete(oldest);
}

const isJson = (text: string): boolean => /^\s*[[{]/.test(text) && parseJson(text) !== undefined;

type Eraser = (text: string) => string;

function distinctiveEraser(secret: string, standIn = REDACTED): Eraser {
  const forms = [...new Set([...textForms(secret), ...base64Forms(secret)])];
  return (text) => forms.reduce((rest, form) => (rest.includes(form) ? rest.replaceAll(form, standIn) : rest), text);
}

/** A short or word-like secret is erased as a whole word, and in JSON only from values that the protocol does not read. */
function wordEraser(secret: string): Eraser {
  const forms = textForms(secret);
  const choice = forms.map(RegExp.escape).join('|');
  const word = new RegExp(`(?<![\\w[\\\\-])(?:${choice})(?![\\w-])|(?<=\\\\[nrt])(?:${choice})(?![\\w-])`, 'g');
  const erase: Eraser = (text) => text.replace(word, REDACTED);
  const eraseValues: Eraser = (json) =>
    json.replace(JSON_STRING, (whole, first: string, colon?: string, value?: string) => {
      if (colon === undefined) return erase(first);
      return value === undefined || PROTOCOL_KEY.test(first) ? whole : first + colon + erase(value);
    });
  const eraseLine: Eraser = (line) => (isJson(line.replace(/^data:/, '')) ? eraseValues(line) : erase(line));
  return (text) => {
    if (!forms.some((form) => text.includes(form))) return text;
    // A stream or a process's output may mix lines of JSON with lines of prose.
    return isJson(text) ? eraseValues(text) : text.split('\n').map(eraseLine).join('\n');
  };
}

/** The values that must not be shown, and what stands in for each wherever it is echoed. */
export class Secrets {
  readonly #supplied = new Map<string, Eraser>();
  readonly #recent = new Map<string, Eraser>();
  /** Looked up word by word, so that the cost of a text does not grow with their number. */
  readonly #standIns = new Map<string, string>();
  #aliases = 0;

  /** A secret that the user supplied is never forgotten; one seen on the wire gives way to newer ones. */
  add(secret: string, source: 'supplied' | 'seen'): void {
    if (this.#supplied.has(secret) || this.#recent.has(secret)) return;
    if (secret.length < SHORTEST_ECHO || VERSION.test(secret) || isPlaceholder(secret)) return;
    const eraser = isDistinctive(secret) ? distinctiveEraser(secret) : wordEraser(secret);
    if (source === 'supplied') this.#supplied.set(secret, eraser);
    else remember(this.#recent, secret, eraser, MOST_RECENT);
    if (isDistinctive(secret) && !this.#standIns.has(secret)) remember(this.#standIns, secret, REDACTED, MOST_WORDS);
  }

  /** The same stand-in for the same value. It is visible ASCII only if the value was, since a rule judges that. */
  alias(value: string, kind: 'session' | 'secret'): string {
    const taken = ALIAS.exec(value);
    if (taken) this.#aliases = Math.max(this.#aliases, Number(taken[1]));
    if (value === '' || isPlaceholder(value)) return value;
    const known = this.#standIns.get(value);
    const isAliased = known !== undefined && known !== REDACTED;
    const alias = isAliased
      ? known
      : `${kind}-alias-${++this.#aliases}${/[^\x21-\x7e]/.test(value) ? NOT_VISIBLE : ''}`;
    if (isAliased) return alias;
    remember(this.#standIns, value, alias, MOST_WORDS);
    // The search by words would miss it.
    if (isDistinctive(value) && value.match(LONG_WORD)?.[0] !== value) {
      remember(this.#recent, value, distinctiveEraser(value, alias), MOST_RECENT);
    }
    return alias;
  }

  /** `aliased` are the ids that belong to this text's exchange, which are found whatever their alphabet. */
  erase(text: string, aliased: Iterable<string>): string {
    let rest = this.#standIns.size === 0 ? text : text.replace(LONG_WORD, (word) => this.#standIns.get(word) ?? word);
    for (const id of aliased) {
      if (!isDistinctive(id)) continue;
      for (const form of /^[\w-]+$/.test(id) ? [id] : textForms(id)) {
        if (rest.includes(form)) rest = rest.replaceAll(form, this.alias(id, 'session'));
      }
    }
    for (const eraser of this.#supplied.values()) rest = eraser(rest);
    for (const eraser of this.#recent.values()) rest = eraser(rest);
    return rest;
  }
}
