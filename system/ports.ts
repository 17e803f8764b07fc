import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { CouldNotTell } from '../core/errors.ts';
import { type Child, describeExit, withLastOutput } from './child.ts';

export const LOOPBACK = '127.0.0.1';
const POLL_MS = 15;
/** Below the ports that the system hands out, so no tap or connection takes one while its program is starting. */
const OFFERED = { first: 12_000, count: 20_000 };

/** Listens on the given port, or on any free one, and gives its number. */
export async function listen(server: Server, port = 0, host = LOOPBACK): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    throw new CouldNotTell(`Port ${port} is in use on ${host}. Stop what listens there, or choose another port.`);
  }
  return (server.address() as AddressInfo).port;
}

async function isTaken(port: number, host: string): Promise<boolean> {
  const server = createServer();
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
  }
  await once(server.close(), 'close');
  return false;
}

let nextOffer = Math.floor(Math.random() * OFFERED.count);

/** A port for a program that cannot pick its own. No two calls give the same one. */
export async function freePort(): Promise<number> {
  for (let tries = 0; tries < OFFERED.count; tries++) {
    const port = OFFERED.first + (nextOffer++ % OFFERED.count);
    if (!(await isTaken(port, LOOPBACK)) && !(await isTaken(port, '::1'))) return port;
  }
  throw new CouldNotTell('No port is free on loopback.');
}

export async function accepts(port: number, host = LOOPBACK): Promise<boolean> {
  const socket = connect(port, host);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export function isListening(url: string): Promise<boolean> {
  const { port, hostname } = new URL(url);
  return accepts(Number(port), hostname.replace(/^\[|\]$/g, ''));
}

export interface WaitOptions {
  timeoutMs?: number;
  signal?: AbortSignal | undefined;
}

/** Waits until a child listens, and gives its host. If it ends or never does, the error names it and shows its last output. */
export async function untilListening(
  name: string,
  child: Child,
  port: number,
  options: WaitOptions = {},
): Promise<string> {
  const { timeoutMs = 60_000, signal } = options;
  const deadline = Date.now() + timeoutMs;
  let problem: string | undefined;
  void child.exited.then((exit) => {
    problem = `${describeExit(exit)} before it listened on port ${port}`;
  });
  while (problem === undefined) {
    if (await accepts(port)) return LOOPBACK;
    // A server that listens on `localhost` may get only this address.
    if (await accepts(port, '::1')) return '[::1]';
    if (Date.now() > deadline) problem = `did not listen on port ${port} within ${timeoutMs / 1000} s`;
    await delay(POLL_MS, undefined, { signal });
  }
  throw new CouldNotTell(withLastOutput(`${name} ${problem}`, child.lastOutput()));
}
