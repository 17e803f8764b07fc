import type { ToolCall } from '../../core/target.ts';

export type Listing = 'tools' | 'prompts' | 'resources';

export interface ToolResult {
  isError?: boolean | undefined;
  content?: unknown;
}

/** One SDK client and one endpoint. Each method rejects with the SDK's own error. */
export interface Connection {
  connect(): Promise<void>;
  /** Known once connected. */
  version(): string | undefined;
  /** Whether the server declared that capability. */
  offers(listing: Listing): boolean;
  /** The names, fetched afresh. A 1.x client reads only the first page. */
  list(listing: Listing): Promise<string[]>;
  callTool(call: ToolCall, onProgress?: () => void): Promise<ToolResult>;
  getPrompt(name: string): Promise<unknown>;
  readResource(uri: string): Promise<unknown>;
  /** Listens for changes to the list of tools until the connection closes. */
  watchTools(onChange: () => void): Promise<void>;
  /** Tells the server that the session is over, where there is one. */
  endSession(): Promise<void>;
  /** Drops every socket and timer, and fails what is pending. Always call it, also after a failed `connect`. */
  close(): Promise<void>;
}

export interface ConnectionOptions {
  /** Declare the elicitation capability, and accept what is asked. */
  elicitation?: boolean;
  /** The SDK's own limit for each request. Its default is 60 s. */
  timeoutMs?: number;
  /** Hears of failures that belong to no call, such as a stream that could not be opened. */
  onError?: (error: Error) => void;
}

/** Sends nothing until `connect`. */
export type CreateConnection = (url: string, options?: ConnectionOptions) => Connection;

export const CLIENT_INFO = { name: 'mcp-lab', version: '1.0.0' };
export const ACCEPTANCE = { action: 'accept' as const, content: { confirmed: true } };

export function namesOf(items: { name: string }[]): string[] {
  return items.map(({ name }) => name);
}
