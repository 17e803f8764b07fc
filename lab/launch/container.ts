import { setTimeout as delay } from 'node:timers/promises';
import { GenericContainer, getContainerRuntimeClient, StartupCheckStrategy } from 'testcontainers';
import { CouldNotTell, messageOf } from '../../core/errors.ts';
import { withLastOutput } from '../../system/child.ts';
import { LOOPBACK } from '../../system/ports.ts';
import { type Running, untilAnswering } from './running.ts';

const KEPT_LINES = 40;
const POLL_MS = 50;

export interface Image {
  image: string;
  port: number;
  path: string;
  env: Record<string, string>;
}

/** The lab does the waiting itself, so that Ctrl-C can end it. */
class NoWait extends StartupCheckStrategy {
  async checkStartupState(): Promise<'SUCCESS'> {
    return 'SUCCESS';
  }
}

class LoopbackContainer extends GenericContainer {
  readonly created = Promise.withResolvers<string>();

  constructor({ image, port, env }: Image) {
    super(image);
    this.withExposedPorts(port)
      .withEnvironment({ HOST: '0.0.0.0', ...env, PORT: `${port}` })
      .withLabels({ 'mcp-lab': 'server' })
      .withWaitStrategy(new NoWait());
    // Testcontainers would publish the port on every interface.
    this.hostConfig.PortBindings = { [`${port}/tcp`]: [{ HostIp: LOOPBACK, HostPort: '0' }] };
  }

  protected override async containerCreated(id: string): Promise<void> {
    this.created.resolve(id);
  }
}

export async function runImage(label: string, options: Image, signal: AbortSignal): Promise<Running> {
  const client = await getContainerRuntimeClient().catch((error) => {
    throw new CouldNotTell(`${label} is an image, which needs Docker: ${messageOf(error)}. Is Docker running?`);
  });
  const container = new LoopbackContainer(options);
  const starting = container.start().catch((error: unknown) => new Error(messageOf(error)));
  const id = await Promise.race([container.created.promise, starting]);
  if (typeof id !== 'string') throw new CouldNotTell(`${label} could not be started: ${messageOf(id)}`);

  const handle = client.container.getById(id);
  // Testcontainers waits half a minute for a dead container's port, and then removes it along with its output.
  async function watch(): Promise<string> {
    while ((await handle.inspect()).State.Status === 'created') {
      const failure = await Promise.race([starting, delay(POLL_MS)]);
      if (failure instanceof Error) throw failure;
    }
    const { StatusCode } = await handle.wait();
    const lines = await client.container.logs(handle, { tail: KEPT_LINES });
    return withLastOutput(`exited with code ${StatusCode}`, (await lines.toArray()).join(''));
  }
  const gone = new AbortController();
  const ended = watch()
    .catch(async (error: unknown) => {
      const started = await starting;
      return started instanceof Error ? `could not be started: ${started.message}` : `was lost: ${messageOf(error)}`;
    })
    .finally(() => gone.abort());

  async function ready(): Promise<string> {
    try {
      const started = await Promise.race([starting, ended.then((how) => new Error(how))]);
      if (started instanceof Error) throw started;
      const url = `http://${LOOPBACK}:${started.getMappedPort(options.port)}${options.path}`;
      await untilAnswering(label, url, AbortSignal.any([signal, gone.signal]));
      return url;
    } catch (error) {
      signal.throwIfAborted();
      await handle.kill().catch(() => {});
      const hint = `It must listen on 0.0.0.0:${options.port}.`;
      const isOwnEnd = !(error instanceof CouldNotTell);
      throw new CouldNotTell(isOwnEnd ? `${label} ${await ended}` : `${error.message}. ${hint} It ${await ended}`);
    }
  }
  // A container that is already gone needs no removing.
  return { ready: ready(), ended, stop: () => handle.remove({ force: true, v: true }).catch(() => {}) };
}
