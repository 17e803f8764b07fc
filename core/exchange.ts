export type HeaderLine = [name: string, value: string];

export interface WireRequest {
  /** The HTTP method. On stdio it is `POST`, the URL is `stdio:` and there are no headers. */
  method: string;
  url: string;
  headers: HeaderLine[];
  body: string;
}

/** `open`: recording stopped first. `abandoned`: the client hung up. `cut`: the far side did, mid-body. */
export type Ending = 'complete' | 'open' | 'abandoned' | 'cut' | 'timeout' | 'too-large';

export interface WireReply {
  /** 0 on stdio, and where a capture does not show it. */
  status: number;
  headers: HeaderLine[];
  /** Decompressed text. On stdio, the lines of standard output that belong to this request. */
  body: string;
  ending: Ending;
  /** Milliseconds from the start of the exchange to the reply's headers. */
  headersAfterMs?: number;
  /** When each part of a streamed body arrived, and how long the body was by then. */
  chunks?: { afterMs: number; upTo: number }[];
}

export interface TransportFailure {
  kind: 'refused' | 'dns' | 'tls' | 'reset' | 'timeout' | 'abandoned' | 'exited' | 'other';
  message: string;
}

/** A part that a capture does not show, as opposed to one that was absent on the wire. */
export type Unseen =
  'request-headers' | 'request-body' | 'reply-status' | 'reply-headers' | 'reply-body' | 'timing' | 'conversation';

/** One request with its reply or transport failure. */
export interface Exchange {
  transport: 'http' | 'stdio';
  /** Epoch milliseconds, with a fraction. */
  startedAt: number;
  durationMs: number;
  request: WireRequest;
  reply?: WireReply;
  failure?: TransportFailure;
  /** Shared by the exchanges of one client from connect to close, or of one stdio process, where that is known. */
  conversation?: string;
  /** The instance that answered, where the server or the balancer said so. */
  instance?: string;
  /** The MCP headers that reached the instance, where it said so. */
  arrived?: HeaderLine[];
  /** What is wrong with the request on purpose, so that the client is not blamed for it. */
  deliberate?: string;
  /** Set when a stdio server ended during this exchange. */
  exit?: { code: number | null; signal: string | null; stderr: string };
  unseen?: Unseen[];
}

/** Exchanges in the order in which they started. */
export type Trace = Exchange[];

/** The reply headers through which the lab's servers and balancers tell the tap what they saw. */
export const LAB_HEADER = {
  instance: 'X-Lab-Instance',
  /** A URI-encoded JSON list of the `[name, value]` lines, of names starting with `mcp-`, that reached the instance. */
  arrived: 'X-Lab-Arrived',
} as const;
