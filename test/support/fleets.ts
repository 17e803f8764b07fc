import { onTestFinished } from 'vitest';
import { type ProbeOptions, probe } from '../../clients/probe/probe.ts';
import { startBalancer } from '../../lb/balancer.ts';
import type { BalancerKind } from '../../lb/kinds.ts';
import { routingOf, routingSchema } from '../../lb/routing.ts';
import type { BuildName } from '../../servers/builds.ts';
import { sharedBuilds } from './servers.ts';

const BUILDS = { L: 'legacy-2025-11-25', O: 'legacy-2025-06-18', D: 'dual', H: 'dual-sessions', M: 'modern' } as const;

/** Real servers by short name (L1, L2, D1, …), each started on first use and stopped after the file's tests. */
export function sharedServers() {
  const stock = sharedBuilds();
  const urlOf = (name: string) => stock(BUILDS[name[0]] as BuildName, name);

  /** A balancer for the current test, in front of the servers that the routing names. */
  async function balanced(written, kind: BalancerKind = 'embedded') {
    const routing = routingOf(routingSchema.parse(written));
    const names = new Set(Object.values(routing.pools).flatMap(({ servers }) => servers));
    const instances = await Promise.all(
      [...names].map(async (name) => ({ name, server: name, url: await urlOf(name) })),
    );
    const balancer = await startBalancer(kind, [{ name: 'fleet', routing, instances }]);
    onTestFinished(() => balancer.close());
    return balancer.urls.get('fleet');
  }
  return { urlOf, balanced };
}

export async function probed(url: string, options: ProbeOptions & { call?: unknown } = {}) {
  const { result, trace } = await probe({ url, headers: [], call: options.call }, options);
  const faults = result.findings.filter(({ level }) => level !== 'advice');
  return { ...result, trace, faults, rules: faults.map(({ rule }) => rule) };
}
