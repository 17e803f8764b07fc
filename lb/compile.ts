import { poolsOf } from './cutover.ts';
import type { Cutovers } from './haproxy-cutover.ts';
import type { BalancerKind, RealBalancer } from './kinds.ts';
import { namedApart } from './names.ts';
import { PROGRAMS } from './programs/index.ts';
import type { Deployment } from './routing.ts';
import { obstacleIn, type Setting, type Site } from './site.ts';

/** In a container of the lab's, as any user. */
const IN_CONTAINER: Setting = { host: '0.0.0.0', folder: '/tmp', namesInstances: true };
/** For users to copy. nginx's part goes inside their `http` block. */
export const TO_COPY: Setting = { ...IN_CONTAINER, namesInstances: false };

export interface CompileOptions {
  setting?: Setting;
  /** For HAProxy only. */
  cutovers?: Cutovers;
}

export interface Compiled {
  text: string;
  /** The deployments and cutovers that were left out, each with the reason. */
  unsupported: Map<string, string>;
}

/** Why that balancer's configuration cannot express the deployment. */
export function obstacleFor(kind: BalancerKind, deployment: Deployment): string | undefined {
  return obstacleIn(deployment) ?? (kind === 'embedded' ? undefined : PROGRAMS[kind].obstacle(deployment));
}

export function compile(kind: RealBalancer, sites: readonly Site[], options: CompileOptions = {}): Compiled {
  const { setting = IN_CONTAINER, cutovers } = options;
  const unsupported = new Map<string, string>();
  function isExpressible(deployment: Deployment): boolean {
    const obstacle = obstacleFor(kind, deployment);
    if (obstacle !== undefined) unsupported.set(deployment.name, obstacle);
    return obstacle === undefined;
  }
  const served = sites.filter(isExpressible);
  const rehearsed = (kind === 'haproxy' && cutovers?.sites.filter((site) => isExpressible(poolsOf(site)))) || [];
  const carried = cutovers && rehearsed.length > 0 ? { ...cutovers, sites: rehearsed } : undefined;
  const lines = PROGRAMS[kind].configure(namedApart(served, rehearsed), setting, carried);
  return { text: `${lines.join('\n')}\n`, unsupported };
}
