import { once } from 'node:events';
import { CouldNotTell } from '../../core/errors.ts';
import { type Child, describeExit, startChild, withLastOutput } from '../../system/child.ts';
import { packagePath } from '../../system/paths.ts';
import { freePort, LOOPBACK, untilListening } from '../../system/ports.ts';
import { type Running, START_TIMEOUT_MS } from './running.ts';

/** In a run, a dozen servers live at once, too briefly to repay an optimising compiler or a large nursery. */
const FRUGAL = ['--max-opt=1', '--max-semi-space-size=2'];
const DUTIES =
  'It has to stay in the foreground and serve HTTP on the port in $PORT. For stdio, use `mcp-lab probe -- COMMAND`.';

function endOf(child: Child): Omit<Running, 'ready'> {
  return {
    ended: child.exited.then((exit) => withLastOutput(describeExit(exit), child.lastOutput())),
    stop: (force) => child.stop(force ? 'SIGKILL' : 'SIGTERM'),
  };
}

export function runBuiltin(label: string, build: string, env: Record<string, string>, isBrief: boolean): Running {
  const child = startChild(process.execPath, {
    args: [...(isBrief ? FRUGAL : []), packagePath('dist/server.js'), build],
    env: { ...env, PORT: '0', HOST: LOOPBACK, EXIT_WITH_STDIN: '1' },
  });
  const { ended, stop } = endOf(child);
  const ready = Promise.race([once(child.process.stdout, 'data'), ended]).then((first) => {
    if (typeof first === 'string') throw new CouldNotTell(`${label} ${first}`);
    return /http:\S+/.exec(String(first[0]))?.[0] as string;
  });
  return { ready, ended, stop };
}

export interface Command {
  command: string;
  cwd: string;
  path: string;
  env: Record<string, string>;
}

export async function runCommand(label: string, options: Command, signal: AbortSignal): Promise<Running> {
  const port = await freePort();
  const own = Object.entries(options.env).map(([name, value]) => [name, value.replaceAll(/\$\{PORT\}/g, `${port}`)]);
  const env = { HOST: LOOPBACK, ...Object.fromEntries(own), PORT: `${port}` };
  const child = startChild(options.command, { shell: true, cwd: options.cwd, env });
  const ready = untilListening(label, child, port, { signal, timeoutMs: START_TIMEOUT_MS }).then(
    (host) => `http://${host}:${port}${options.path}`,
    (error: Error) => {
      const hasCrashed = child.process.exitCode && !/EADDRINUSE|already in use/i.test(child.lastOutput());
      throw error instanceof CouldNotTell && !hasCrashed ? new CouldNotTell(`${error.message}\n${DUTIES}`) : error;
    },
  );
  return { ready, ...endOf(child) };
}
