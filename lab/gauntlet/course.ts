import { once } from 'node:events';
import { startTap, type Tap, type TapOptions } from '../../lb/tap.ts';
import { createGauntlet } from '../../servers/gauntlet/server.ts';
import { LOOPBACK, listen } from '../../system/ports.ts';
import type { Behaviour } from './behaviours.ts';

export interface Course {
  /** A fresh specimen behind a tap on a port of its own, since clients cache the era for each origin. */
  open(behaviour: Behaviour, options?: TapOptions): Promise<Tap>;
  close(): Promise<void>;
}

export async function openCourse(): Promise<Course> {
  const server = createGauntlet();
  const port = await listen(server);
  let opened = 0;
  return {
    open: ({ id }, options) =>
      startTap(
        { url: `http://${LOOPBACK}:${port}/${id}/${++opened}`, headers: [] },
        { ...options, conversation: id, path: '/mcp' },
      ),
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
