import type { Target } from '../../core/target.ts';
import { type Balancer, startBalancer } from '../../lb/balancer.ts';
import { compile } from '../../lb/compile.ts';
import type { BalancerKind, RealBalancer } from '../../lb/kinds.ts';
import { PROGRAMS } from '../../lb/programs/index.ts';
import type { Deployment, Instance } from '../../lb/routing.ts';
import { endpointOf } from '../../lb/site.ts';
import { composeDeployments } from '../compose/addresses.ts';
import type { Lab, LabDeployment, LabServer, Replica } from '../lab.ts';
import type { Entrance } from './launcher.ts';
import { untilAnswering } from './running.ts';

type Addresses = Pick<Balancer, 'urls' | 'unsupported'>;

interface Sources {
  instance(replica: Replica): Promise<Instance>;
  whyNot(server: string): string | undefined;
  serverNamed(name: string): LabServer;
}

export interface Balancers {
  versions: Record<string, string>;
  expose(deployments: readonly LabDeployment[], sources: Sources): Promise<Map<string, Entrance>>;
  /** How one of them died, if one has. */
  death(): Promise<string | undefined>;
  close(): Promise<unknown>;
}

export function balancersFor(
  lab: Lab,
  options: { kind: BalancerKind; attach: boolean; signal: AbortSignal },
): Balancers {
  const { kind, attach, signal } = options;
  const versions: Record<string, string> = {};
  const started: Promise<Balancer>[] = [];

  async function asService(service: RealBalancer, deployments: Deployment[]): Promise<Addresses> {
    const placed = composeDeployments(lab);
    const { unsupported } = compile(service, placed);
    const urls = new Map<string, string>();
    for (const { name } of deployments.filter(({ name }) => !unsupported.has(name))) {
      const site = placed.find((candidate) => candidate.name === name);
      if (site) urls.set(name, `http://${service}:${site.port}${endpointOf(site)}`);
      else unsupported.set(name, `The ${service} service has no section for it.`);
    }
    for (const url of urls.values()) await untilAnswering(`Service ${service}`, url, signal);
    versions[service] = `image ${PROGRAMS[service].container.image}`;
    return { urls, unsupported };
  }

  async function balance(deployments: Deployment[]): Promise<Addresses> {
    if (deployments.length === 0) return { urls: new Map(), unsupported: new Map() };
    if (attach && kind !== 'embedded') return asService(kind, deployments);
    signal.throwIfAborted();
    const starting = startBalancer(kind, deployments, { signal });
    started.push(starting);
    const balancer = await starting;
    if (balancer.kind !== 'embedded') versions[balancer.kind] = balancer.version;
    return balancer;
  }

  async function expose(deployments: readonly LabDeployment[], sources: Sources): Promise<Map<string, Entrance>> {
    const entrances = new Map<string, Entrance>();
    const headersOf = ({ replicas }: LabDeployment): Target['headers'] => [
      ...new Map(replicas.map(({ server }) => sources.serverNamed(server)).flatMap((s) => (s.url ? [] : s.headers))),
    ];
    const running = await Promise.all(
      deployments.map(async (deployment) => {
        const notRun = deployment.replicas.map(({ server }) => sources.whyNot(server)).find(Boolean);
        if (notRun) entrances.set(deployment.name, { notRun });
        return notRun
          ? []
          : [{ ...deployment, instances: await Promise.all(deployment.replicas.map(sources.instance)) }];
      }),
    );
    const { urls, unsupported } = await balance(running.flat().filter(({ direct }) => !direct));
    for (const deployment of running.flat()) {
      const { name, direct, instances } = deployment;
      const { url, remote } = direct ? (instances[0] as Instance) : { url: urls.get(name), remote: undefined };
      const headers = remote?.headers ?? headersOf(deployment);
      entrances.set(name, url ? { url, headers } : { notRun: unsupported.get(name) as string });
    }
    return entrances;
  }

  const death = async (): Promise<string | undefined> => (await Promise.all(started)).find((one) => one.death)?.death;
  return { versions, expose, death, close: () => Promise.allSettled(started.map(async (one) => (await one).close())) };
}
