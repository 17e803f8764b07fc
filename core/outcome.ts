// Whether a client can use a reply, and if not, why in a word. Rules say who is to blame.
import type { Decoded } from './decoder.ts';
import { asObject, stringsIn, typeOf } from './jsonrpc.ts';
import { ERROR } from './protocol.ts';
import { RESULT_SHAPES } from './shapes.ts';

export const OK = 'ok';
export const RATE_LIMITED = 'rate-limited';
export const UNAUTHORIZED = 'unauthorized';
export const SESSION_LOST = 'session-lost';
export const HEADER_MISMATCH = 'header-mismatch';
export const LEGACY_ANSWER = 'legacy-answer';
export const TOOL_ERROR = 'tool-error';

/** Outcomes in which no reply arrived whole. */
export const isUnanswered = (outcome: string): boolean => outcome === 'timeout' || outcome.startsWith('connection-');

function outcomeOfRefusal({ status = 0, error, sessionSent, asked, answered, exchange }: Decoded): string {
  if (status === 429) return RATE_LIMITED;
  if (status === 401) return UNAUTHORIZED;
  if (status >= 300 && status < 400) return 'redirected';
  if (error?.code === ERROR.headerMismatch) return HEADER_MISMATCH;
  if (error?.code === ERROR.unsupportedVersion) return 'unsupported-version';
  const deniesSession = status === 404 || (status === 400 && /session|initialized/i.test(exchange.reply?.body ?? ''));
  if (sessionSent !== undefined && deniesSession) return SESSION_LOST;
  if (asked === 'modern' && answered === 'legacy') return LEGACY_ANSWER;
  return error === undefined || status >= 500 ? `http ${status}` : `error ${error.code}`;
}

function outcomeOfResult({ method = '', result, response, sent, asked, version = '' }: Decoded): string {
  if (result === undefined || response?.id !== sent[0]?.id) return 'bad-body';
  if (asked === 'modern' && result.resultType === 'input_required') return OK;
  const fields = Object.entries(RESULT_SHAPES.get(method)?.fields ?? {});
  if (fields.some(([name, type]) => typeOf(result[name]) !== type)) return 'bad-body';
  if (method === 'server/discover') return stringsIn(result.supportedVersions).includes(version) ? OK : LEGACY_ANSWER;
  if (asked === 'modern' && result.resultType === undefined) return 'no-result-type';
  return result.isError === true ? TOOL_ERROR : OK;
}

export function outcomeOf(decoded: Decoded): string {
  const { exchange, status = 0, error, response, sent } = decoded;
  const { failure, reply } = exchange;
  if (failure !== undefined) return failure.kind === 'timeout' ? 'timeout' : `connection-${failure.kind}`;
  if (status >= 300 || error !== undefined) return outcomeOfRefusal(decoded);
  if (sent[0]?.id === undefined) return OK;
  if (response === undefined && reply?.ending === 'timeout') return 'timeout';
  if (response === undefined && reply?.ending === 'cut') return 'connection-cut';
  return outcomeOfResult(decoded);
}

/** The first list that a server offers in its opening result, or else a request that every server of its lane serves. */
export function firstRequestAfter({ method, result }: Decoded): string {
  const offered = asObject(result?.capabilities) ?? {};
  const capability = ['tools', 'prompts', 'resources'].find((name) => offered[name] !== undefined);
  if (capability !== undefined) return `${capability}/list`;
  return method === 'initialize' ? 'ping' : 'server/discover';
}
