import type { Exchange, HeaderLine } from '../../core/exchange.ts';
import { type Draft, type ModernOptions, modernRequest } from '../../core/requests.ts';
import { toBase64 } from '../../system/base64.ts';

export const modern = (method: string, options: Partial<ModernOptions> = {}) =>
  modernRequest(1, method, { toBase64, ...options });

interface Answer {
  status?: number;
  headers?: HeaderLine[];
  result?: unknown;
  error?: unknown;
  /** A raw body, in place of a JSON-RPC response. */
  body?: string;
}

/** A request with its answer, as JSON unless a raw body is given. */
export function exchange(draft: Draft, answer: Answer, more: Partial<Exchange> = {}): Exchange {
  const { status = 200, headers = [], result, error } = answer;
  const isRpc = result !== undefined || error !== undefined;
  const id = /"id":("[^"]*"|\d+)/.exec(draft.body)?.[1] ?? 'null';
  return {
    transport: 'http',
    startedAt: Date.UTC(2027, 0, 1),
    durationMs: 1,
    request: { ...draft, url: 'http://127.0.0.1:3000/mcp' },
    reply: {
      status,
      headers: isRpc ? [['Content-Type', 'application/json'], ...headers] : headers,
      body: isRpc ? JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(id), result, error }) : (answer.body ?? ''),
      ending: 'complete',
    },
    ...more,
  };
}

/** Exchanges one after another, 10 ms apart. */
export const inOrder = (...exchanges: Exchange[]) =>
  exchanges.map((one, position) => ({ ...one, startedAt: one.startedAt + position * 10 }));

/** A trace that passes a rule, and the smallest edit of it that fails. */
export interface RuleExample {
  rule: string;
  passes: () => Exchange[];
  edit: (trace: Exchange[]) => void;
}
