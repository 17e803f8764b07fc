import type { HeaderLine } from './exchange.ts';
import type { JsonObject } from './jsonrpc.ts';

/** A tool that the user named as safe to call. */
export interface ToolCall {
  tool: string;
  arguments: JsonObject;
}

/** A user's HTTP endpoint. Its header values and URL may hold credentials. */
export interface Target {
  url: string;
  headers: HeaderLine[];
  call?: ToolCall | undefined;
}
