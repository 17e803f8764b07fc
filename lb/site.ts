// What the configuration compilers share.
import { describeFault } from './faults.ts';
import { membersOf } from './reach.ts';
import type { Deployment, Instance, Policy } from './routing.ts';

/** Names go unquoted into balancer configuration, host names and headers. */
export const SAFE_NAME = /^[A-Za-z0-9][\w.-]*$/;

/** A deployment with the port that it is served on. */
export interface Site extends Deployment {
  port: number;
}

export interface Setting {
  /** The address to listen on. */
  host: string;
  /** Where the balancer may write. */
  folder: string;
  /** False gives configuration for real use, without the lab's reply header. */
  namesInstances: boolean;
}

export const POLICY_NOTE: Record<Policy, string> = {
  'round-robin': 'Each request goes to the next instance.',
  hash: 'The session id is hashed. initialize has none yet, so a session may hash away from its instance.',
  sticky: 'A session stays on the instance that issued its id.',
};

/** The instances that the deployment's pools name. */
export function instancesOf({ routing, instances }: Deployment): Instance[] {
  return [...new Set(Object.values(routing.pools).flatMap((pool) => membersOf(pool, instances)))];
}

export function addressOf({ url }: Instance): string {
  const { hostname, port } = new URL(url);
  return `${hostname}:${port || 80}`;
}

/** The path of the deployment's MCP endpoint, which is that of its first instance. */
export function endpointOf(deployment: Deployment): string {
  const [first] = instancesOf(deployment);
  return first === undefined ? '/mcp' : new URL(first.url).pathname;
}

/** Whether a balancer can pass requests to the instance just as they come. */
export function isPlain({ url, remote }: Instance, endpoint: string): boolean {
  const { href, host } = new URL(url);
  return remote === undefined && href === `http://${host}${endpoint}` && /^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/.test(host);
}

/** Why no balancer can be configured for the deployment as it stands. */
export function obstacleIn(deployment: Deployment): string | undefined {
  const { name, routing } = deployment;
  const instances = instancesOf(deployment);
  const pools = Object.entries(routing.pools);
  const unsafe = [name, ...Object.keys(routing.pools), ...instances.map((one) => one.name)].find(
    (one) => !SAFE_NAME.test(one),
  );
  if (unsafe !== undefined)
    return `The name ${JSON.stringify(unsafe)} has more than letters, digits, "_", "." and "-".`;
  const empty = pools.find(([, pool]) => membersOf(pool, instances).length === 0);
  if (empty !== undefined) return `The pool ${empty[0]} has no instances.`;
  const endpoint = endpointOf(deployment);
  const odd = instances.find((instance) => !isPlain(instance, endpoint));
  if (odd === undefined) return undefined;
  const why = odd.remote ? 'is given by URL, which generated files never hold' : 'has another path than the rest';
  return `${odd.server} ${why}. Only a balancer that the lab starts itself can reach it.`;
}

export function heading({ name, routing }: Deployment): string {
  const faults = routing.faults.map(describeFault).join('; ');
  return `# ---- ${name}${faults && `, faulty on purpose: ${faults}`}`;
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => line && `    ${line}`);
}

/** Joins groups of lines with a blank line between. */
export function paragraphs(groups: readonly (readonly string[])[]): string[] {
  return groups.filter((group) => group.length > 0).flatMap((group, at) => (at === 0 ? group : ['', ...group]));
}
