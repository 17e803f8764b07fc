import type { Exchange } from '../exchange.ts';
import { errorOf } from '../jsonrpc.ts';
import { FAILURE, linesOf, wordsOf } from './host-words.ts';
import { objectsWith, unquoted } from './json-in-text.ts';

const STATUS = /(?:HTTP(?:\/[\d.]+)?|status(?:[ _]?code)?|error)["':=( ]{1,4}([45]\d\d)\b|\b([45]\d\d) status\b/i;
/** The second form is how Python prints an error object. */
const CODE_AND_MESSAGE = /(-32\d{3})\b(?:, '?message'?[:=] ?['"]([^'"\n]*)|[:,)\] ]*(.*))/;
/** These count only in a paste that holds no messages, since a log that does shows more than they say. */
const LONE_FAILURE =
  /session (?:not found|terminated)|not initiali[sz]ed|before initiali[sz]ation|SSE error|Streamable HTTP error|Client error for command|transport closed unexpectedly|\[error\].* is not valid JSON|Failed to parse message|Waiting for server to respond/i;
/** Healthy logs name these too, so the line also has to complain. */
const TOPIC = /protocol[ _-]?version|session[ _-]?id|resultType/i;
const COMPLAINT =
  /error\b|fail|invalid|missing|required|mismatch|incompatible|unknown|reject|bad request|\bno valid|\bnot\b/i;
/** A host that logs no more of a message than its id and code. Asking for a list that a server lacks is routine. */
const LACKS_METHOD = /Message from server: id=.*-32601/;
const LONGEST_PASTE = 100_000;

/** The JSON of an error object. It is cut from the text, since what is nested deeply enough cannot be written again. */
function rpcErrorIn(text: string): string | undefined {
  for (const { value, start, end } of objectsWith(['code'], text)) {
    if ((errorOf({ error: value })?.code ?? 0) < 0) return text.slice(start, end);
  }
  const [, code, quoted, rest] = CODE_AND_MESSAGE.exec(text) ?? [];
  return code === undefined ? undefined : JSON.stringify({ code: Number(code), message: quoted ?? rest });
}

export function statusIn(text: string): number {
  const [, after, before] = STATUS.exec(text) ?? [];
  return Number(after ?? before ?? 0);
}

const isFailure = (line: string): boolean =>
  FAILURE.test(line) || LONE_FAILURE.test(line) || (TOPIC.test(line) && COMPLAINT.test(line));

/** The words of the first failure, and the text without the HTTP+SSE fallback after it, whose error would hide it. */
function firstFailureIn(paste: string): { words: string | undefined; text: string } {
  const lines = paste.split('\n').filter((line) => !LACKS_METHOD.test(line));
  const short = linesOf(lines.join('\n'));
  const first = short.findIndex(isFailure);
  const fallback = short.findIndex((line, at) => first >= 0 && at > first && /\bSSE\b/.test(line));
  const line = short[first];
  return { words: line && wordsOf(line), text: lines.slice(0, fallback < 0 ? undefined : fallback).join('\n') };
}

/** A lone error, as the reply to a request that the paste does not show. */
export function readError(paste: string): Exchange | undefined {
  const { words, text } = firstFailureIn(unquoted(paste.slice(0, LONGEST_PASTE)));
  const error = rpcErrorIn(text);
  if (error === undefined && words === undefined) return undefined;
  const status = statusIn(words ?? '') || statusIn(text);
  const body = error ? `{"jsonrpc":"2.0","id":null,"error":${error}}` : (words ?? '');
  return {
    transport: 'http',
    startedAt: 0,
    durationMs: 0,
    request: { method: 'POST', url: '', headers: [], body: '' },
    reply: { status, headers: [], body, ending: 'complete' },
    unseen: [
      'request-headers',
      'request-body',
      'reply-headers',
      'timing',
      ...(status ? [] : ['reply-status' as const]),
      ...(error ? [] : ['reply-body' as const]),
    ],
  };
}
