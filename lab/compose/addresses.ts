// Where things are inside Compose. The generator and the lab that runs there both read them from here.
import type { Instance } from '../../lb/routing.ts';
import type { Lab, LabServer, Replica } from '../lab.ts';

const FIRST_BALANCER_PORT = 8001;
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

/** Both balancers serve each deployment on the same port. */
export function balancerPorts({ deployments }: Lab): Map<string, number> {
  const balanced = deployments.filter(({ direct }) => !direct);
  return new Map(balanced.map(({ name }, index) => [name, FIRST_BALANCER_PORT + index]));
}
