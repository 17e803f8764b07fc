import manifest from '../package.json' with { type: 'json' };
import { describeExit } from '../system/child.ts';
import { compile, obstacleFor } from './compile.ts';
import { startEmbedded } from './embedded.ts';
import type { BalancerKind, RealBalancer } from './kinds.ts';
import { lackOfStickiness, startProcess, versionOf } from './process.ts';
import { withRelays } from './relays.ts';
import type { Deployment } from './routing.ts';
import { endpointOf } from './site.ts';

export interface Balancer {
  kind: BalancerKind;
  version: string;
  /** The MCP endpoint of each deployment that is served. */
  urls: Map<string, string>;
  /** The others, each with the reason. */
  unsupported: Map<string, string>;
  /** Set when the balancer has died, in which case failures are the lab's and not the fleet's. */
  death?: string;
  close(): Promise<void>;
}

type Closable = { close(): Promise<void> };

function isSticky({ routing }: Deployment): boolean {
  return Object.values(routing.pools).some(({ policy }) => policy === 'sticky');
}

async function serveReal(
  kind: RealBalancer,
  served: Deployment[],
  balancer: Balancer,
  signal?: AbortSignal,
): Promise<Closable> {
  const sitesOn = (ports: number[]) => served.map((deployment, at) => ({ ...deployment, port: ports[at] as number }));
  const running = await startProcess(
    kind,
    served.length,
    (ports, setting) => compile(kind, sitesOn(ports), { setting }).text,
    signal,
  );
  for (const site of sitesOn(running.ports))
    balancer.urls.set(site.name, `http://127.0.0.1:${site.port}${endpointOf(site)}`);
  let isClosing = false;
  void running.child.exited.then((exit) => {
    if (!isClosing) balancer.death = `${kind} ${describeExit(exit)}. ${running.child.lastOutput()}`.trim();
  });
  return {
    close() {
      isClosing = true;
      return running.close();
    },
  };
}

/** Serves each deployment on a loopback port of its own, all from one process. */
export async function startBalancer(
  kind: BalancerKind,
  deployments: readonly Deployment[],
  { signal }: { signal?: AbortSignal | undefined } = {},
): Promise<Balancer> {
  const version = kind === 'embedded' ? manifest.version : await versionOf(kind);
  const lack = kind !== 'embedded' && deployments.some(isSticky) ? await lackOfStickiness(kind) : undefined;
  const opened: Closable[] = [];
  const close = async (): Promise<void> => void (await Promise.all(opened.map((one) => one.close())));
  const balancer: Balancer = { kind, version, urls: new Map(), unsupported: new Map(), close };
  try {
    const served: Deployment[] = [];
    for (const given of deployments) {
      const deployment = await withRelays(given, opened);
      const obstacle = lack && isSticky(given) ? `${kind} ${version} ${lack}` : obstacleFor(kind, deployment);
      if (obstacle === undefined) served.push(deployment);
      else balancer.unsupported.set(given.name, obstacle);
    }
    if (kind === 'embedded') {
      for (const deployment of served) {
        const listener = await startEmbedded(deployment);
        opened.push(listener);
        balancer.urls.set(deployment.name, listener.origin + endpointOf(deployment));
      }
    } else if (served.length > 0) {
      opened.push(await serveReal(kind, served, balancer, signal));
    }
    return balancer;
  } catch (error) {
    await close();
    throw error;
  }
}
