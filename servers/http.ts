import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, { type Express, type NextFunction, type Request, type Response } from 'express';
import type { HeaderLines } from './catalogue.ts';
import { executionsStartingWith } from './executions.ts';
import { settings } from './settings.ts';

export const MCP_PATH = '/mcp';
const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

export function mcpHeadersOf({ rawHeaders }: IncomingMessage): HeaderLines {
  return rawHeaders.flatMap(
    (name, index): HeaderLines => (index % 2 === 0 && /^mcp-/i.test(name) ? [[name, rawHeaders[index + 1] ?? '']] : []),
  );
}

export function errorBody(code: number, message: string): object {
  return { jsonrpc: '2.0', error: { code, message }, id: null };
}

export const SESSION_NOT_FOUND = errorBody(-32001, 'Session not found');

function sayWhatArrived(request: Request, response: Response, next: NextFunction): void {
  response.setHeader('X-Lab-Instance', settings.instance);
  response.setHeader('X-Lab-Arrived', encodeURIComponent(JSON.stringify(mcpHeadersOf(request))));
  next();
}

function isAllowed(url: string): boolean {
  const name = URL.parse(url)?.hostname;
  return !!name && (LOOPBACK_NAMES.includes(name) || settings.allowedHosts.includes(name));
}

function refuseRebinding({ headers: { host, origin } }: Request, response: Response, next: NextFunction): void {
  if (!settings.allowedHosts.includes('*') && !isAllowed(`http://${host}`)) {
    response.status(403).json(errorBody(-32000, `Invalid Host: ${host}`));
  } else if (origin !== undefined && !isAllowed(origin)) {
    response.status(403).json(errorBody(-32000, `Invalid Origin: ${origin}`));
  } else next();
}

/** Express would answer an unreadable body with an HTML page. */
function answerInJson(error: Error & { status?: number }, _: Request, response: Response, next: NextFunction): void {
  const { status = 500 } = error;
  const code = error instanceof SyntaxError ? -32700 : status < 500 ? -32600 : -32603;
  if (response.headersSent) next(error);
  else response.status(status).json(errorBody(code, error.message));
}

/** Serves the routes that `mount` adds, behind the guards and beside the paths that all builds share. */
export function serveHttp(mount: (app: Express) => void): void {
  const app = express().disable('x-powered-by').disable('etag');
  app.use(sayWhatArrived);
  app.get('/health', (_request, response) => void response.json({ instance: settings.instance }));
  app.use(refuseRebinding, express.json({ limit: '4mb', strict: false }));
  app.get('/executions', ({ query }, response) => {
    response.json(executionsStartingWith(String(query.prefix ?? '')));
  });
  mount(app);
  app.use(answerInJson);

  const server = app.listen(settings.port, settings.host, (error) => {
    if (error) {
      console.error(`${settings.instance} cannot listen: ${error.message}`);
      process.exit(1);
    }
    const { port } = server.address() as AddressInfo;
    console.log(`${settings.instance} listens on http://${settings.host}:${port}${MCP_PATH}`);
  });
  // Closing an idle connection races with a balancer that reuses it, and the reset would look like a finding.
  server.keepAliveTimeout = 0;
}
