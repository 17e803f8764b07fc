import type { Decoded } from '../../core/decoder.ts';
import type { Exchange, Trace } from '../../core/exchange.ts';
import type { Draft } from '../../core/requests.ts';

export interface SendOptions {
  /** What is wrong with the request on purpose, so that the client is not blamed for it. */
  deliberate?: string;
  /** Use a connection, or on stdio a process, that has carried nothing before. */
  fresh?: boolean;
  /** Labels the exchange. On stdio, requests with the same label go to the same process. */
  conversation?: string;
  /** Stop reading a stream once this holds. By default, reading stops at the response. */
  until?: (soFar: Decoded) => boolean;
  /** In place of the wire's own limit. */
  timeoutMs?: number;
  /** HTTP only: in place of the target's URL. The target's headers go to its own origin only. */
  url?: string;
  /** HTTP only: leave out the target's headers, as a browser's preflight does. */
  anonymous?: boolean;
  /** HTTP only: a long tool list that the trace holds already is recorded, and given back, as a reference to that. */
  repeatsList?: boolean;
}

export interface WireOptions {
  /** For each request, from sending it to the end of its reply. */
  timeoutMs?: number | undefined;
  /** Ending sessions does not count. */
  mostRequests?: number | undefined;
  /** HTTP only: after a 503 among other requests, send half as many at once, and that one again. */
  backsOff?: boolean;
  signal?: AbortSignal | undefined;
}

/** The scripted client's line to one server. */
export interface Wire {
  readonly transport: Exchange['transport'];
  /** Everything sent so far, in order of starting. It holds credentials until it is redacted. */
  readonly trace: Trace;
  /** Why nothing more is being sent, once a limit is reached. Later requests fail at once, and are not recorded. */
  readonly stopped: string | undefined;
  /** A JSON-RPC id that this wire has not used. */
  nextId(): number;
  /** A transport failure is in `exchange.failure`. It rejects only when the signal aborts. */
  send(draft: Draft, options?: SendOptions): Promise<Decoded>;
  /** Ends every session that is still open, and every connection or process. It works after an abort too. */
  close(): Promise<void>;
}

export const DEFAULT_TIMEOUT_MS = 10_000;
