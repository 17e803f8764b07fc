import type { Deployment, Instance } from './routing.ts';
import { endpointOf, instancesOf, isPlain } from './site.ts';
import { startTap, type Tap } from './tap.ts';

/**
 * Puts a relay on loopback in front of each instance that needs TLS, headers or a path of its own. Every balancer then
 * sees plain instances, and credentials stay in this process. The caller closes what is added to `relays`.
 */
export async function withRelays(deployment: Deployment, relays: Pick<Tap, 'close'>[]): Promise<Deployment> {
  const path = endpointOf(deployment);
  const instances: Instance[] = [];
  for (const instance of instancesOf(deployment)) {
    const { name, server, url, remote } = instance;
    const relay = isPlain(instance, path)
      ? undefined
      : await startTap({ url, headers: remote?.headers ?? [] }, { path, keep: false });
    if (relay) relays.push(relay);
    instances.push({ name, server, url: relay?.url ?? url });
  }
  return { ...deployment, instances };
}
