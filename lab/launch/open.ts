import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { CouldNotTell } from '../../core/errors.ts';
import type { BalancerKind } from '../../lb/kinds.ts';
import type { Instance } from '../../lb/routing.ts';
import { isListening } from '../../system/ports.ts';
import { composeInstance } from '../compose/addresses.ts';
import { type Lab, type LabServer, type Replica, replicasOf } from '../lab.ts';
import { balancersFor } from './balancers.ts';
import type { Launcher, OwnInstance } from './launcher.ts';
import { lackOf, setups } from './prepare.ts';
import { localReplicas } from './replicas.ts';
import { untilAnswering, untilWarm } from './running.ts';

/** How long a replica that has stopped listening may take to exit and say why. */
const LAST_WORDS_MS = 1000;

export interface LaunchOptions {
  balancer?: BalancerKind | undefined;
  /** Use the services of the lab's Compose file, which are already running. */
  attach?: boolean | undefined;
  /** The built-in servers will each see little traffic, so memory counts for more than their top speed. */
  isBrief?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

export function openLauncher(lab: Lab, options: LaunchOptions = {}): Launcher {
  const { balancer = 'embedded', attach = false, isBrief = false } = options;
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const replicas = localReplicas(lab.folder, signal, isBrief);
  const prepare = setups(lab.folder, signal);
  const balancers = balancersFor(lab, { kind: balancer, attach, signal });
  const shared = new Map<string, Promise<Instance>>();
  const givenUp = new Map<string, string>();
  const watched: Instance[] = [];
  const serverNamed = (name: string): LabServer => lab.servers.get(name) as LabServer;
  const died = (name: string, how: string): void =>
    ending.abort(new CouldNotTell(`Server ${name} died during the run: it ${how}`));

  async function startShared(replica: Replica): Promise<Instance> {
    const server = serverNamed(replica.server);
    const instance = composeInstance(server, replica);
    if (server.url !== undefined) return instance;
    if (attach) {
      await untilAnswering(`Service ${replica.name}`, instance.url, signal);
      await untilWarm(instance.url, signal);
    } else {
      await prepare(server);
      const { url, ended } = await replicas.start(server, replica);
      void ended.then((how) => died(replica.name, how));
      instance.url = url;
    }
    watched.push(instance);
    return instance;
  }

  function instance(replica: Replica): Promise<Instance> {
    if (!shared.has(replica.name)) shared.set(replica.name, startShared(replica));
    return shared.get(replica.name) as Promise<Instance>;
  }

  async function startOwn(replica: Replica, env?: Record<string, string>): Promise<OwnInstance> {
    const server = serverNamed(replica.server);
    if (server.url !== undefined) return { ...composeInstance(server, replica), stop: async () => {} };
    await prepare(server);
    const { url, stop } = await replicas.start(server, replica, env);
    return { ...replica, url, stop: async () => void (await stop()), kill: async () => void (await stop(true)) };
  }

  const whyNot = (server: string): string | undefined =>
    givenUp.get(server) ?? (attach ? undefined : lackOf(serverNamed(server)));

  return {
    signal,
    attached: attach,
    versions: balancers.versions,
    whyNot,
    giveUpOn: (server, reason) => void givenUp.set(server, reason),
    prepare,
    instance,
    instances: (server) => Promise.all(replicasOf(serverNamed(server)).map(instance)),
    start: (server, { replicas: count, env } = {}) =>
      Promise.all(replicasOf(serverNamed(server), count).map((replica) => startOwn(replica, env))),
    expose: (deployments) => balancers.expose(deployments, { instance, whyNot, serverNamed }),
    async checkAlive() {
      for (const { name, url } of watched) {
        if (signal.aborted || (await isListening(url))) continue;
        await delay(LAST_WORDS_MS, undefined, { signal }).catch(() => {});
        died(name, 'stopped listening.');
      }
      const death = await balancers.death();
      if (death) ending.abort(new CouldNotTell(`The balancer died during the run: ${death}`));
      signal.throwIfAborted();
    },
    async close() {
      ending.abort(new CouldNotTell('The lab was closed.'));
      await Promise.all([balancers.close(), replicas.stopAll()]);
    },
  };
}
