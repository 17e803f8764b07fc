import type { HeaderLine, WireRequest } from './exchange.ts';
import { asObject, asString, type JsonObject } from './jsonrpc.ts';
import { FIRST_MODERN, HEADER, META, NAME_SOURCE, VERSION_HEADER_SINCE } from './protocol.ts';

/** A request before it has a destination. */
export type Draft = Omit<WireRequest, 'url'>;
export type RequestId = string | number;

/** Base64 of a text's UTF-8 bytes. The caller supplies it because Node and k6 share no such function. */
export type ToBase64 = (text: string) => string;

/** What a legacy client holds after the handshake. */
export interface Session {
  version: string;
  id?: string | undefined;
}

/** The client rules know the scripted client by this name, which no real client of the lab's shares. */
export const CLIENT_INFO = { name: 'mcp-lab-script', version: '1' };

function post(headers: HeaderLine[], message: JsonObject): Draft {
  return {
    method: 'POST',
    headers: [['Content-Type', 'application/json'], ['Accept', 'application/json, text/event-stream'], ...headers],
    body: JSON.stringify({ jsonrpc: '2.0', ...message }),
  };
}

function sessionHeaders(session: Session): HeaderLine[] {
  const headers: HeaderLine[] = [];
  if (session.version >= VERSION_HEADER_SINCE) headers.push([HEADER.version, session.version]);
  if (session.id !== undefined) headers.push([HEADER.session, session.id]);
  return headers;
}

export function initialize(id: RequestId, version: string, capabilities: JsonObject = {}): Draft {
  return post([], {
    id,
    method: 'initialize',
    params: { protocolVersion: version, capabilities, clientInfo: CLIENT_INFO },
  });
}

export function initialized(session: Session): Draft {
  return post(sessionHeaders(session), { method: 'notifications/initialized' });
}

export function legacyRequest(id: RequestId, session: Session, method: string, params?: JsonObject): Draft {
  return post(sessionHeaders(session), { id, method, params });
}

export function openStream(session?: Session): Draft {
  const headers = session ? sessionHeaders(session) : [];
  return { method: 'GET', headers: [['Accept', 'text/event-stream'], ...headers], body: '' };
}

export function endSession(session: Session): Draft {
  return { method: 'DELETE', headers: sessionHeaders(session), body: '' };
}

export function base64HeaderValue(value: string, toBase64: ToBase64): string {
  return `=?base64?${toBase64(value)}?=`;
}

/** The Base64 inside a header value that is wrapped in the spec's sentinel. */
export function base64Payload(headerValue: string): string | undefined {
  return /^=\?base64\?(.*)\?=$/s.exec(headerValue)?.[1];
}

function encodeHeaderValue(value: string, toBase64: ToBase64): string {
  const isSafe = /^[\x20-\x7e]*$/.test(value) && value === value.trim() && base64Payload(value) === undefined;
  return isSafe ? value : base64HeaderValue(value, toBase64);
}

/** The `Mcp-Param-*` lines, not yet encoded, that a tool's input schema asks for with these arguments. */
export function mirroredParameters(inputSchema: unknown, values: unknown): HeaderLine[] {
  return Object.entries(asObject(asObject(inputSchema)?.properties) ?? {}).flatMap(([key, schema]): HeaderLine[] => {
    const value = asObject(values)?.[key];
    if (value === undefined || value === null) return [];
    const name = asString(asObject(schema)?.['x-mcp-header']);
    return name === undefined ? mirroredParameters(schema, value) : [[HEADER.paramPrefix + name, String(value)]];
  });
}

export interface ModernOptions {
  toBase64: ToBase64;
  params?: JsonObject;
  version?: string;
  capabilities?: JsonObject;
  /** The called tool's input schema, for the parameters that it mirrors into headers. */
  inputSchema?: unknown;
}

export function modernRequest(id: RequestId, method: string, options: ModernOptions): Draft {
  const { toBase64, params = {}, version = FIRST_MODERN, capabilities = {} } = options;
  const nameSource = NAME_SOURCE.get(method);
  const mirrored: HeaderLine[] = [
    ...(nameSource === undefined ? [] : [[HEADER.name, String(params[nameSource])] as HeaderLine]),
    ...mirroredParameters(options.inputSchema, params.arguments),
  ];
  const _meta = {
    [META.version]: version,
    [META.clientInfo]: CLIENT_INFO,
    [META.clientCapabilities]: capabilities,
    ...asObject(params._meta),
  };
  return post(
    [
      [HEADER.version, version],
      [HEADER.method, method],
      ...mirrored.map(([name, value]): HeaderLine => [name, encodeHeaderValue(value, toBase64)]),
    ],
    { id, method, params: { ...params, _meta } },
  );
}
