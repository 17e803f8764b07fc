import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { createServer } from 'node:http';
import { isIP, isIPv6 } from 'node:net';
import { join, sep } from 'node:path';
import express from 'express';
import { messageOf, UsageError } from '../core/errors.ts';
import { printable } from '../report/printable.ts';
import { LOOPBACK, listen } from '../system/ports.ts';

/** Whatever else lies in the folder is not part of the report. */
const REPORT_FILE = /^(index\.html|results\.json|matrix\.md|junit\.xml|.+\.har)$/;
const WAITING = `<!doctype html><html lang="en"><meta charset="utf-8"><meta http-equiv="refresh" content="2">
<meta name="color-scheme" content="light dark"><title>No results yet · mcp-lab</title>
<p>There are no results yet. This page reloads until a run has written them.</p></html>`;

/** A web site can point its own name at loopback and read what answers there, but not a name without a dot. */
function isLocalName(hostname: string | undefined, host: string): boolean {
  return hostname !== undefined && (hostname === host || isIP(hostname) !== 0 || !hostname.includes('.'));
}

/** Looked up afresh each time, since a run may create or replace the folder at any moment. */
async function placeIn(folder: string, name: string): Promise<string | undefined> {
  try {
    const [root, file] = await Promise.all([realpath(folder), realpath(join(folder, name))]);
    return REPORT_FILE.test(name) && file.startsWith(root + sep) ? root : undefined;
  } catch {
    return undefined;
  }
}

/** Serves a results folder until the signal aborts. */
export async function serveReport(
  folder: string,
  { port = 0, host = LOOPBACK }: { port?: number | undefined; host?: string | undefined },
  signal: AbortSignal,
): Promise<void> {
  const app = express().disable('x-powered-by');
  app.get('/{*parts}', async (request, response) => {
    response.set({ 'Cache-Control': 'no-cache', 'X-Content-Type-Options': 'nosniff' });
    if (!isLocalName(request.hostname, host))
      return response.status(403).type('text').send('Open this report by its address.\n');
    const name = request.params.parts?.join('/') || 'index.html';
    const root = await placeIn(folder, name);
    if (root !== undefined)
      return response.type(name.endsWith('.md') ? 'text' : (name.split('.').at(-1) ?? '')).sendFile(name, { root });
    return name === 'index.html'
      ? response.status(503).set('Retry-After', '2').send(WAITING)
      : response.sendStatus(404);
  });
  // Express would otherwise show a stack trace for a malformed address.
  app.use((error: { status?: number }, _request: unknown, response: express.Response, _next: unknown) => {
    if (response.headersSent) response.destroy();
    else response.sendStatus(error.status ?? 500);
  });

  const server = createServer(app);
  const bound = await listen(server, port, host).catch((error) => {
    throw error.syscall ? new UsageError(`Cannot listen on ${host}: ${messageOf(error)}`) : error;
  });
  const shown = ['0.0.0.0', '::'].includes(host) ? LOOPBACK : isIPv6(host) ? `[${host}]` : host;
  console.log(printable(`Serving ${folder} at http://${shown}:${bound}/`));
  if (!signal.aborted) await once(signal, 'abort');
  server.close().closeAllConnections();
}
