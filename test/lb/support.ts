import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { headerLines, headerValues } from '../../core/headers.ts';
import { listen } from '../../system/ports.ts';

/** A server whose handler gets the request's body too. */
export async function serve(handler, create = createServer) {
  const server = create(async (incoming, outgoing) => {
    const parts = await incoming.toArray().catch(() => []);
    handler(incoming, outgoing, Buffer.concat(parts).toString());
  });
  const port = await listen(server);
  const close = () => once(server.close().closeAllConnections() ?? server, 'close');
  return { server, port, origin: `http://127.0.0.1:${port}`, close };
}

/** Sends raw header lines on a new connection, and gives the reply once its headers are in. */
export function open(url, { method = 'POST', headers = [], body = '{}', host = new URL(url).host } = {}) {
  const length = method === 'POST' ? ['Content-Length', String(Buffer.byteLength(body))] : [];
  const sent = request(url, { method, agent: false, headers: ['Host', host, ...length, ...headers.flat()] });
  sent.end(method === 'POST' ? body : undefined);
  const reply = once(sent, 'response').then(([incoming]) => incoming);
  sent.on('error', () => {});
  return { sent, reply };
}

export async function send(url, options = {}) {
  const incoming = await open(url, options).reply;
  const text = Buffer.concat(await incoming.toArray()).toString();
  const headers = headerLines(incoming.rawHeaders);
  return {
    status: incoming.statusCode,
    headers,
    text,
    json: () => JSON.parse(text),
    all: (name) => headerValues(headers, name),
  };
}

/** Answers with what reached it. */
export function mirror(incoming, outgoing, body) {
  outgoing.end(JSON.stringify({ url: incoming.url, headers: headerLines(incoming.rawHeaders), body }));
}
