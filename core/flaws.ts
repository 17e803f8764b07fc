import { decodeBase64 } from './base64.ts';
import type { Decoded } from './decoder.ts';
import { headerValue } from './headers.ts';
import { asString, isObject } from './jsonrpc.ts';
import { HEADER, META, NAME_SOURCE } from './protocol.ts';
import { base64Payload } from './requests.ts';
import { shows } from './views.ts';

/** Something for which a modern server must reject a request. */
export interface Flaw {
  kind: 'envelope' | 'header';
  /** The `_meta` key or the header's name. */
  field: string;
  problem: 'missing' | 'malformed' | 'mismatched';
}

/** The text that a header value stands for, or undefined where its Base64 is broken. */
export function decodeHeaderValue(value: string): string | undefined {
  const payload = base64Payload(value);
  return payload === undefined ? value : decodeBase64(payload);
}

function envelopeFlaws({ meta }: Decoded): Flaw[] {
  const isValid = {
    [META.version]: typeof meta?.[META.version] === 'string',
    [META.clientCapabilities]: isObject(meta?.[META.clientCapabilities]),
  };
  return Object.entries(isValid)
    .filter(([, valid]) => !valid)
    .map(([field]) => ({ kind: 'envelope', field, problem: meta?.[field] === undefined ? 'missing' : 'malformed' }));
}

function headerFlaw({ exchange }: Decoded, field: string, inBody: string | undefined): Flaw[] {
  const sent = headerValue(exchange.request.headers, field);
  if (sent === undefined) return [{ kind: 'header', field, problem: 'missing' }];
  const meant = field === HEADER.name ? decodeHeaderValue(sent) : sent;
  if (meant === undefined) return [{ kind: 'header', field, problem: 'malformed' }];
  return inBody === undefined || meant === inBody ? [] : [{ kind: 'header', field, problem: 'mismatched' }];
}

function headerFlaws(decoded: Decoded, method: string): Flaw[] {
  const nameSource = NAME_SOURCE.get(method);
  return [
    ...headerFlaw(decoded, HEADER.version, asString(decoded.meta?.[META.version])),
    ...headerFlaw(decoded, HEADER.method, method),
    ...(nameSource === undefined ? [] : headerFlaw(decoded, HEADER.name, asString(decoded.params?.[nameSource]))),
  ];
}

/** Most rules ask, so each exchange is examined once. */
const knownFlaws = new WeakMap<Decoded, Flaw[] | undefined>();

/**
 * What is wrong with a request that asks for the modern lane, judged from its content alone. It is undefined for any
 * other exchange, and where the capture shows too little. `Mcp-Param-*` is left out: that needs the tool's schema.
 */
export function modernFlaws(decoded: Decoded): Flaw[] | undefined {
  if (decoded.asked !== 'modern') return undefined;
  if (!knownFlaws.has(decoded)) knownFlaws.set(decoded, findFlaws(decoded));
  return knownFlaws.get(decoded);
}

function findFlaws(decoded: Decoded): Flaw[] | undefined {
  const { method, sent, exchange } = decoded;
  if (method === undefined || sent[0]?.id === undefined) return undefined;
  if (!shows(decoded, 'request-body')) return undefined;
  if (exchange.transport === 'stdio') return envelopeFlaws(decoded);
  return shows(decoded, 'request-headers') ? [...envelopeFlaws(decoded), ...headerFlaws(decoded, method)] : undefined;
}

/** A modern request with a valid envelope and the standard headers, not sent wrong on purpose. */
export function isSoundModern(decoded: Decoded): boolean {
  return decoded.exchange.deliberate === undefined && modernFlaws(decoded)?.length === 0;
}

export function describeFlaw({ kind, field, problem }: Flaw): string {
  return `a ${problem} ${kind === 'header' ? `${field} header` : `_meta["${field}"]`}`;
}
