// The client's side of forwarding, shared by the tap and the embedded balancer. The server's side is upstream.ts.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Transform } from 'node:stream';
import type { HeaderLine } from '../core/exchange.ts';
import { headerLines } from '../core/headers.ts';
import { LOOPBACK, listen } from '../system/ports.ts';
import { MOST_RECORDED_BYTES } from '../system/recording.ts';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-connection|te|trailer|transfer-encoding|upgrade|expect)$/i;

/** A request that has come in, and the way back to its client. */
export interface Call {
  method: string;
  /** With its query. */
  path: string;
  headers: HeaderLine[];
  body: Buffer;
  /** False when the body is too large to hold. The rest is then still to be read from `incoming`. */
  isWhole: boolean;
  incoming: IncomingMessage;
  outgoing: ServerResponse;
}

export interface Listener {
  origin: string;
  /** Ends every connection too. */
  close(): Promise<void>;
}

/** The lines that a proxy passes on, flat as Node wants them in order to keep their case, order and duplicates. */
export function endToEnd(headers: readonly HeaderLine[]): string[] {
  const flat: string[] = [];
  for (const [name, value] of headers) if (!HOP_BY_HOP.test(name)) flat.push(name, value);
  return flat;
}

function receive(incoming: IncomingMessage, outgoing: ServerResponse, handle: (call: Call) => Promise<void>): void {
  const parts: Buffer[] = [];
  let size = 0;
  function begin(isWhole = true): void {
    const { method = 'GET', url: path = '/', rawHeaders } = incoming;
    const body = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
    const call = { method, path, headers: headerLines(rawHeaders), body, isWhole, incoming, outgoing };
    // Node refuses to write some of what it reads, such as a status below 100. Only that one call suffers.
    handle(call).catch(() => outgoing.destroy());
  }
  function take(part: Buffer): void {
    parts.push(part);
    size += part.length;
    if (size <= MOST_RECORDED_BYTES) return;
    incoming.pause().off('data', take).off('end', begin);
    begin(false);
  }
  incoming.on('data', take).on('end', begin);
}

export async function serveCalls(handle: (call: Call) => Promise<void>, port = 0): Promise<Listener> {
  // With no timeouts this side never closes a connection just as a client reuses it.
  const options = { keepAliveTimeout: 0, requestTimeout: 0, noDelay: true, maxHeaderSize: 1 << 17 };
  const server = createServer(options, (incoming, outgoing) => receive(incoming, outgoing, handle));
  return {
    origin: `http://${LOOPBACK}:${await listen(server, port)}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** Streams a reply to the client, as fast as the client reads. A reply that breaks off does so for the client too. */
export function relay(
  reply: IncomingMessage,
  headers: readonly HeaderLine[],
  { outgoing }: Call,
  edit?: Transform,
): void {
  outgoing.sendDate = false;
  outgoing.writeHead(reply.statusCode ?? 502, reply.statusMessage, endToEnd(headers));
  if (reply.readableLength === 0 && !reply.complete) outgoing.flushHeaders();
  reply.on('error', () => outgoing.socket?.destroySoon());
  (edit ? reply.pipe(edit) : reply).pipe(outgoing);
}

/** An answer of the proxy's own. */
export function answer({ outgoing }: Call, status: number, text: string): void {
  outgoing.writeHead(status, { 'Content-Type': 'text/plain' }).end(`${text}\n`);
}
