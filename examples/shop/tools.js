import { z } from 'zod';

const STOCK = { tea: 12, coffee: 0, cocoa: 3 };

/** Registers the shop's tools, on a server of either SDK. */
export function withTools(server) {
  server.registerTool(
    'stock',
    { description: 'Says how many of an item are in stock.', inputSchema: z.object({ item: z.string() }) },
    ({ item }) => ({ content: [{ type: 'text', text: `${Object.hasOwn(STOCK, item) ? STOCK[item] : 0} in stock` }] }),
  );
  return server;
}
