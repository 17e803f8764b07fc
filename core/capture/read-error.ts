import type { Exchange } from '../exchange.ts';
import { errorOf } from '../jsonrpc.ts';
import { objectsWith, unquoted } from './json-in-text.ts';

const STATUS = /(?:HTTP(?:\/[\d.]+)?|status(?:[ _]?code)?|error)["':=( ]{1,4}([45]\d\d)\b|\b([45]\d\d) status\b/i;
/** The second form is how Python prints an error object. */
const CODE_AND_MESSAGE = /(-32\d{3})\b(?:, '?message'?[:=] ?['"]([^'"\n]*)|[:,)\] ]*(.*))/;
/** What SDKs and hosts say, with no code, when a request or the negotiation fails. */
const FAILURE_WORDS =
  /POSTing to endpoint|status sending message|protocol version is not supported|unsupported (?:mcp.)?protocol.version|McpError: Session terminated/i;
/** Healthy logs have these too, so they count only in a paste that holds nothing else. */
const RELATED_WORDS =
  /protocol[ _-]?version|mcp-session-id|session (?:id|not found|terminated)|not initiali[sz]ed|resultType|SSE error|[45]\d\d .{0,40} for url .{0,200}\/(?:mcp|sse)/i;
const LONGEST_LINE = 2000;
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

function lineWith(text: string, words: RegExp): string | undefined {
  const lines = text.split('\n').map((line) => line.slice(0, LONGEST_LINE).trim());
  return lines.find((line) => words.test(line));
}

/** The first line in which a client reports a failure, without the logger's time and level. */
export function failureIn(prose: string): string | undefined {
  if (!FAILURE_WORDS.test(prose)) return undefined;
  return lineWith(prose, FAILURE_WORDS)?.replace(/^(?:[\d\s:.,/TZ+-]{8,40}|\[[^\]]*\] *)+/, '');
}

/** A lone error, as the reply to a request that the paste does not show. */
export function readError(paste: string): Exchange | undefined {
  const text = unquoted(paste.slice(0, LONGEST_PASTE));
  const error = rpcErrorIn(text);
  const words = failureIn(text) ?? lineWith(text, RELATED_WORDS);
  if (error === undefined && words === undefined) return undefined;
  const status = statusIn(text);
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
