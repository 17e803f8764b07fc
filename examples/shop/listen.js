import { createMcpExpressApp } from '@modelcontextprotocol/express';

const LOCAL = ['localhost', '127.0.0.1'];

export function listen(handler) {
  const { HOST = '127.0.0.1', PORT = 3000 } = process.env;
  const app = createMcpExpressApp({ host: HOST, allowedHosts: LOCAL, allowedOrigins: LOCAL });
  app.all('/mcp', handler).listen(PORT, HOST);
}
