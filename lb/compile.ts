import { poolsOf } from './cutover.ts';
import { haproxyConfig, haproxyObstacle } from './haproxy-config.ts';
import { type Cutovers, cutoverAddition } from './haproxy-cutover.ts';
import { nginxConfig, nginxObstacle } from './nginx-config.ts';
import type { Deployment } from './routing.ts';
import { obstacleIn, type Setting, type Site } from './site.ts';

export const BALANCERS = ['embedded', 'haproxy', 'nginx'] as const;
export type BalancerKind = (typeof BALANCERS)[number];
export type RealBalancer = Exclude<BalancerKind, 'embedded'>;

/** In a container of the lab's, as any user. */
export const IN_CONTAINER: Setting = { host: '0.0.0.0', folder: '/tmp', namesInstances: true };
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
  return (
    obstacleIn(deployment) ??
    { haproxy: haproxyObstacle, nginx: nginxObstacle, embedded: undefined }[kind]?.(deployment)
  );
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
  if (kind === 'nginx') return { text: `${nginxConfig(served, setting).join('\n')}\n`, unsupported };
  const rehearsed = cutovers?.sites.filter((site) => isExpressible(poolsOf(site))) ?? [];
  const addition =
    cutovers && rehearsed.length > 0 ? cutoverAddition({ ...cutovers, sites: rehearsed }, setting) : undefined;
  return { text: `${haproxyConfig(served, setting, addition).join('\n')}\n`, unsupported };
}
