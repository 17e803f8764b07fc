import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { pathOf, portOf } from '../compose/addresses.ts';
import { hasCatalogue, type LabServer, type Replica } from '../lab.ts';
import { runBuiltin, runCommand } from './process.ts';
import { type Running, untilWarm } from './running.ts';

export type Started = Omit<Running, 'ready'> & { url: string };

export interface Replicas {
  start(server: LabServer, replica: Replica, env?: Record<string, string>): Promise<Started>;
  /** Call it once the signal has aborted. It also ends those that are still starting. */
  stopAll(): Promise<void>;
}

/** Starts local processes and containers, a few at a time so that none times out waiting for the CPU. */
export function localReplicas(cwd: string, signal: AbortSignal, isBrief: boolean): Replicas {
  const limit = pLimit(availableParallelism() * 4);
  const all: Promise<Running>[] = [];
  const scratch = mkdtempSync(join(tmpdir(), 'mcp-lab-'));
  const removeScratch = (): void => rmSync(scratch, { recursive: true, force: true });
  process.once('exit', removeScratch);
  // The lab's own builds share request state and changes, as a well-run fleet does.
  const shared = { STATE_KEY: randomBytes(32).toString('hex'), CHANGE_BUS: join(scratch, 'changes') };

  async function run(server: LabServer, { name }: Replica, over: Record<string, string>): Promise<Running> {
    const { builtin, command, image = '' } = server;
    const label = `Server ${name}`;
    const env = { INSTANCE: name, ...(hasCatalogue(server) ? shared : {}), ...server.env, ...over };
    if (builtin !== undefined) return runBuiltin(label, builtin, env, isBrief);
    if (command !== undefined) return runCommand(label, { command, cwd, env, path: pathOf(server) }, signal);
    const { runImage } = await import('./container.ts');
    return runImage(label, { image, env, port: portOf(server), path: pathOf(server) }, signal);
  }

  return {
    start: (server, replica, env = {}) =>
      limit(async () => {
        signal.throwIfAborted();
        const starting = run(server, replica, env);
        all.push(starting);
        const { ready, ...running } = await starting;
        const url = await ready;
        if (server.builtin === undefined) await untilWarm(url, signal);
        return { ...running, url };
      }),
    async stopAll() {
      await Promise.allSettled(all.map(async (starting) => (await starting).stop()));
      process.off('exit', removeScratch);
      removeScratch();
    },
  };
}
