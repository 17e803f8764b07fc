import { Agent, type ClientRequest, type IncomingMessage, request } from 'node:http';
import type { HeaderLine } from '../core/exchange.ts';
import { headerValues } from '../core/headers.ts';
import { messagesIn } from '../core/jsonrpc.ts';
import { failureOf } from '../system/recording.ts';
import { type Call, endToEnd } from './forward.ts';

/** Shorter than common servers keep an idle connection, so that this side is the one to close it. */
const IDLE_MS = 1500;

/** One origin, and the connections to it. */
export interface Upstream {
  /** Gives the reply once its headers are in. The request is dropped as soon as the client hangs up. */
  send(call: Call, path: string, headers: readonly HeaderLine[]): Promise<IncomingMessage>;
  close(): void;
}

/** A reset cannot show whether the server read the request first, so a tool call is never sent twice. */
function isSafeToRepeat({ body, isWhole }: Call): boolean {
  return isWhole && messagesIn(body.toString()).every(({ method }) => method !== 'tools/call');
}

function flatHeaders({ method, body }: Call, headers: readonly HeaderLine[]): string[] {
  const flat = endToEnd(headers);
  if (headerValues(headers, 'Transfer-Encoding').length > 0) flat.push('Transfer-Encoding', 'chunked');
  else if (method === 'POST' && body.length === 0 && headerValues(headers, 'Content-Length').length === 0) {
    flat.push('Content-Length', '0');
  }
  return flat;
}

export async function openUpstream({ protocol, hostname, port }: URL): Promise<Upstream> {
  const Pool = protocol === 'https:' ? (await import('node:https')).Agent : Agent;
  const kept = new Pool({ keepAlive: true, timeout: IDLE_MS });
  const fresh = new Pool();
  const host = hostname.replace(/^\[|\]$/g, '');
  // Node takes the name for TLS from a Host header only when headers are an object.
  const servername = /^[\d.]+$|:/.test(host) ? '' : host;

  function attempt(call: Call, path: string, headers: string[], agent: Agent): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const { method, incoming, outgoing } = call;
      const options = { protocol, host, port, servername, method, path, headers, agent, maxHeaderSize: 1 << 17 };
      const sent: ClientRequest = request(options as object);
      let reply: IncomingMessage | undefined;
      const hangUp = (): unknown => reply?.complete || sent.destroy();
      outgoing.on('close', hangUp);
      sent.on('response', (arrived) => {
        reply = arrived;
        resolve(arrived);
      });
      sent.on('error', (error) => {
        if (reply !== undefined) return;
        outgoing.off('close', hangUp);
        const wasStale = sent.reusedSocket && !outgoing.destroyed && failureOf(error).kind === 'reset';
        if (wasStale && isSafeToRepeat(call)) resolve(attempt(call, path, headers, fresh));
        else reject(error);
      });
      sent.on('upgrade', (_, socket) => {
        socket.destroy();
        reject(new Error('The server switched protocols, unasked.'));
      });
      if (call.isWhole) {
        sent.end(call.body);
      } else {
        sent.write(call.body);
        incoming.pipe(sent);
      }
    });
  }

  return {
    send: (call, path, headers) => attempt(call, path, flatHeaders(call, headers), kept),
    close() {
      kept.destroy();
      fresh.destroy();
    },
  };
}
