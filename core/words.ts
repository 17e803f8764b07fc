// An exchange in a few words, for a table's cell or a sentence.
import type { Decoded } from './decoder.ts';
import { refusalText } from './endpoints.ts';
import { clip } from './evidence.ts';
import { selectedVersion, shows } from './views.ts';

const MOST_CHARACTERS = 160;

export function labelOf(decoded: Decoded): string {
  const { method, sent, exchange } = decoded;
  if (method !== undefined) return clip(method, MOST_CHARACTERS);
  if (sent.length > 0) return 'a response';
  if (!shows(decoded, 'request-body')) return 'a request';
  return exchange.transport === 'stdio' ? 'server output' : exchange.request.method;
}

function contentOf(decoded: Decoded): string | undefined {
  const { status = 0, error, result, sseEndpoint, framing, exchange } = decoded;
  if (error) return `${error.code} ${clip(refusalText(decoded), MOST_CHARACTERS)}`.trim();
  if (result) return clip(selectedVersion(decoded) ?? 'result', MOST_CHARACTERS);
  if (sseEndpoint !== undefined) return 'endpoint';
  if (framing === 'sse') return 'stream';
  const isPlainRefusal = framing === 'other' && (status === 0 || status >= 400);
  const line = exchange.reply?.body.trim().split('\n', 1)[0] ?? '';
  return isPlainRefusal && !line.startsWith('<') ? clip(line, MOST_CHARACTERS) : undefined;
}

export function answerOf(decoded: Decoded): string {
  const { status, exchange } = decoded;
  if (exchange.failure) return `no reply (${exchange.failure.kind})`;
  const words = [status, contentOf(decoded)].filter(Boolean).join(', ');
  return words || (shows(decoded, 'reply-body') ? 'no reply' : 'no reply shown');
}

export function told(decoded: Decoded): string {
  const { instance } = decoded.exchange;
  return `${labelOf(decoded)} got ${answerOf(decoded)}${instance ? ` from ${instance}` : ''}`;
}
