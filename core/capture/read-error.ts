import type { Exchange } from '../exchange.ts';
import { asObject, errorOf, type RpcError } from '../jsonrpc.ts';
import { objectsWith, unquoted } from './json-in-text.ts';

const STATUS = /(?:HTTP(?:\/[\d.]+)?|status(?:[ _]?code)?|error)["':=( ]{1,4}([45]\d\d)\b/i;
const CODE_AND_MESSAGE = /(-32\d{3})\b[:,)\] ]*(.*)/;
/** What SDKs and hosts say, with no code, when negotiation fails. */
const KNOWN_WORDS =
  /.{0,200}(?:protocol[ _-]?version|mcp-session-id|session (?:id|not found)|not initiali[sz]ed|resultType|SSE error|POSTing to endpoint).{0,300}/i;
const LONGEST_PASTE = 100_000;

function rpcErrorIn(text: string): RpcError | undefined {
  for (const { value } of objectsWith(['error', 'code'], text)) {
    const error = errorOf(value) ?? errorOf({ error: asObject(value) });
    if (error && error.code < 0) return error;
  }
  const [, code, message] = CODE_AND_MESSAGE.exec(text) ?? [];
  return code === undefined ? undefined : { code: Number(code), message };
}

/** A lone error, as the reply to a request that the paste does not show. */
export function readError(paste: string): Exchange | undefined {
  const text = unquoted(paste.slice(0, LONGEST_PASTE));
  const error = rpcErrorIn(text);
  const words = text
    .split('\n')
    .find(
      (line) => /version|session|initiali|resultType|SSE|POST/i.test(line) && KNOWN_WORDS.test(line.slice(0, 1000)),
    );
  if (error === undefined && words === undefined) return undefined;
  const status = Number(STATUS.exec(text)?.[1] ?? 0);
  const body = error ? JSON.stringify({ jsonrpc: '2.0', id: null, error }) : (words ?? '').trim();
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
