import { once } from 'node:events';
import { quote } from 'shell-quote';
import { afterAll } from 'vitest';
import type { BuildName } from '../../servers/builds.ts';
import { type Child, describeExit, startChild } from '../../system/child.ts';
import { packagePath } from '../../system/paths.ts';

export interface RunningServer {
  url: string;
  port: number;
  child: Child;
  stop(): Promise<unknown>;
}

/** The command line of a build. Add `--stdio` for that transport. */
export const serverCommand = (build: BuildName) => [process.execPath, packagePath('dist/server.js'), build];

/** The same, for a shell. */
export const serverCommandLine = (build: BuildName) => quote(serverCommand(build));

/** Starts a real SDK server on a free port. `env` takes INSTANCE, PORT, STATE_KEY, CHANGE_BUS and ALLOWED_HOSTS. */
export async function startServer(build: BuildName, env: Record<string, string> = {}): Promise<RunningServer> {
  const args = serverCommand(build).slice(1);
  const child = startChild(process.execPath, {
    args,
    env: { PORT: '0', INSTANCE: build, EXIT_WITH_STDIN: '1', ...env },
  });
  const first = await Promise.race([once(child.process.stdout, 'data'), child.exited]);
  if (!Array.isArray(first)) throw new Error(`${build} ${describeExit(first)}: ${child.lastOutput()}`);
  const url = /http:\S+/.exec(String(first[0]))?.[0] as string;
  return { url, port: Number(new URL(url).port), child, stop: () => child.stop() };
}

/** Gives a function from a build to its URL. Each server starts on first use and lasts for the test file. */
export function sharedBuilds() {
  const running = new Map<string, Promise<RunningServer>>();
  afterAll(() => Promise.all([...running.values()].map(async (server) => (await server).stop())));
  return async (build: BuildName, instance: string = build) => {
    if (!running.has(instance)) running.set(instance, startServer(build, { INSTANCE: instance }));
    return (await running.get(instance))?.url as string;
  };
}
