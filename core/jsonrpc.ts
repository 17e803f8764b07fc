export type JsonObject = Record<string, unknown>;

export interface RpcError {
  code: number;
  message?: unknown;
  data?: unknown;
}

/** Whatever the wire held in a message's place. Nothing is assumed to be well formed. */
export type Message = JsonObject;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject | undefined {
  return isObject(value) ? value : undefined;
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function stringsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item): item is string => typeof item === 'string') : [];
}

export function typeOf(value: unknown): string {
  return Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value;
}

/** The parsed value, or undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function errorOf(message: Message | undefined): RpcError | undefined {
  const error = asObject(message?.error);
  return typeof error?.code === 'number' ? (error as unknown as RpcError) : undefined;
}

export function isResponse(message: Message): boolean {
  return !('method' in message) && ('result' in message || errorOf(message) !== undefined);
}

/** The JSON-RPC messages in one JSON text: one, a batch, or none when it holds something else. */
export function messagesIn(text: string): Message[] {
  if (text === '') return [];
  const value = parseJson(text);
  return (Array.isArray(value) ? value : [value])
    .filter(isObject)
    .filter((item) => 'jsonrpc' in item || typeof item.method === 'string' || ('id' in item && isResponse(item)));
}
