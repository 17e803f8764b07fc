import { GenericContainer, getContainerRuntimeClient, StartupCheckStrategy } from 'testcontainers';
import { CouldNotTell, messageOf } from '../../core/errors.ts';
import { withLastOutput } from '../../system/child.ts';
import { LOOPBACK } from '../../system/ports.ts';
import { type Running, untilAnswering } from './running.ts';

const KEPT_LINES = 40;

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
  id: string | undefined;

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
    this.id = id;
  }
}

export async function runImage(label: string, options: Image, signal: AbortSignal): Promise<Running> {
  const client = await getContainerRuntimeClient().catch((error) => {
    throw new CouldNotTell(`${label} is an image, which needs Docker: ${messageOf(error)}. Is Docker running?`);
  });
  const container = new LoopbackContainer(options);
  const started = await container.start().catch((error: unknown) => new Error(messageOf(error)));
  if (container.id === undefined) throw new CouldNotTell(`${label} could not be started: ${messageOf(started)}`);

  const handle = client.container.getById(container.id);
  const lastOutput = async (): Promise<string> => {
    const lines = await client.container.logs(handle, { tail: KEPT_LINES });
    return (await lines.toArray()).join('');
  };
  const gone = new AbortController();
  const ended = handle
    .wait()
    .then(async ({ StatusCode }) => withLastOutput(`exited with code ${StatusCode}`, await lastOutput()))
    .catch((error: unknown) => `was lost: ${messageOf(error)}`)
    .finally(() => gone.abort());

  async function ready(): Promise<string> {
    try {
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
