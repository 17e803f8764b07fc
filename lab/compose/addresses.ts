// Where things are inside Compose. The generator and the lab that runs there both read them from here.

import type { CutoverSite } from '../../lb/haproxy-cutover.ts';
import { nameGiver } from '../../lb/names.ts';
import type { Deployment, Instance } from '../../lb/routing.ts';
import { type Lab, type LabServer, type Replica, replicasOf } from '../lab.ts';

const FIRST_BALANCER_PORT = 8001;
const FIRST_CUTOVER_PORT = 9001;
/** HAProxy's runtime API, which only the Compose network can reach. */
export const RUNTIME_API_PORT = 9000;
export const CUTOVER_MAP = '/usr/local/etc/haproxy/cutover.map';
const DEFAULT_PORT = 3000;

export const portOf = ({ port }: LabServer): number => port ?? DEFAULT_PORT;
export const pathOf = ({ path }: LabServer): string => path ?? '/mcp';

/** A service's name is a host name, which a URL puts in lower case. */
export const serviceOf = ({ name }: Replica): string => name.toLowerCase();

/** A replica as a service, or the endpoint that a `url` server names. */
export function composeInstance(server: LabServer, replica: Replica): Instance {
  if (server.url !== undefined) return { ...replica, url: server.url, remote: { headers: server.headers } };
  return { ...replica, url: `http://${serviceOf(replica)}:${portOf(server)}${pathOf(server)}` };
}

/** Both balancers serve each deployment on the same port. No file holds a `url` server's address or credentials. */
export function composeDeployments({ deployments, servers }: Lab): (Deployment & { port: number })[] {
  const serverOf = ({ server }: Replica): LabServer => servers.get(server) as LabServer;
  return deployments
    .filter(({ direct, replicas }) => !direct && replicas.every((replica) => serverOf(replica).url === undefined))
    .map(({ name, routing, replicas }, index) => ({
      name,
      routing,
      instances: replicas.map((replica) => composeInstance(serverOf(replica), replica)),
      port: FIRST_BALANCER_PORT + index,
    }));
}

/** The rehearsals that the HAProxy service carries. Builds with headers need the lab's own balancer to add them. */
export function composeCutovers({ rehearsals, servers, deployments }: Lab): CutoverSite[] {
  const give = nameGiver(deployments.map(({ name }) => name));
  const instancesOf = (server: LabServer): Instance[] =>
    replicasOf(server).map((replica) => composeInstance(server, replica));
  return rehearsals.flatMap((pair, index) => {
    const [old, fresh] = [servers.get(pair.old) as LabServer, servers.get(pair.new) as LabServer];
    if ([old, fresh].some(({ url, headers }) => url !== undefined || headers.length > 0)) return [];
    return {
      name: give(`rehearsal-${index + 1}`),
      old: instancesOf(old),
      new: instancesOf(fresh),
      port: FIRST_CUTOVER_PORT + index,
    };
  });
}
