import { Redactor } from '../core/capture/redact.ts';
import type { HeaderLine } from '../core/exchange.ts';
import type { ToolCall } from '../core/target.ts';
import { membersOf } from '../lb/reach.ts';
import type { Routing } from '../lb/routing.ts';
import type { Acceptance } from '../report/accept.ts';
import type { Deviation } from './deviations.ts';
import type { LabFile, WrittenClient, WrittenServer } from './file/schema.ts';

export interface LabServer extends Omit<WrittenServer, 'env' | 'headers'> {
  name: string;
  replicas: number;
  env: Record<string, string>;
  headers: HeaderLine[];
}

export interface LabClient extends Omit<WrittenClient, 'env'> {
  name: string;
  env: Record<string, string>;
}

export interface Replica {
  name: string;
  server: string;
}

export interface LabDeployment {
  name: string;
  group: 'server' | 'fleet' | 'path';
  about?: string | undefined;
  specimen: boolean;
  /** Clients reach its one replica with no balancer between. */
  direct: boolean;
  routing: Routing;
  replicas: Replica[];
}

/** A lab file, checked, with its variables and defaults filled in. */
export interface Lab {
  /** Where its commands run. */
  folder: string;
  servers: Map<string, LabServer>;
  /** Its own command clients. */
  clients: LabClient[];
  builtinClients: string[] | undefined;
  call: ToolCall | undefined;
  /** Each server alone, then those that the file declares. */
  deployments: LabDeployment[];
  rehearsals: LabFile['rehearsals'];
  load: LabFile['load'];
  accept: Acceptance[];
  /** The built-in ones, and those of its own file. */
  deviations: Deviation[];
  deviationsFile: string | undefined;
  /** The names of the variables that it takes from the environment. */
  variables: string[];
  /** The values of its variables, and the credentials that its programs are given, which no output may hold. */
  secrets: string[];
}

/** Knows every address, header and variable of the lab that an output must not hold. */
export function redactorOf({ servers, secrets }: Lab): Redactor {
  return new Redactor(...servers.values(), { secrets });
}

export function replicasOf({ name, replicas }: LabServer, count = replicas): Replica[] {
  return Array.from({ length: count }, (_, index) => ({ name: `${name}-${index + 1}`, server: name }));
}

/** The replicas that some pool names. */
export function replicasIn({ pools }: Routing, replicas: readonly Replica[]): Replica[] {
  return [...new Set(Object.values(pools).flatMap((pool) => membersOf(pool, replicas)))];
}

/** One replica, reached directly. Replicas that nothing else would exercise stand behind a sticky balancer instead. */
export function aloneDeployment(server: LabServer, isUsedElsewhere: boolean): LabDeployment {
  const replicas = replicasOf(server, isUsedElsewhere ? 1 : server.replicas);
  const pool = { servers: replicas.map(({ name }) => name), policy: 'sticky' as const };
  return {
    name: server.name,
    group: 'server',
    about: server.about,
    specimen: server.specimen ?? false,
    direct: replicas.length === 1,
    routing: { pools: { all: pool }, routes: [{ pool: 'all' }], faults: [] },
    replicas,
  };
}

/** Whether it serves the lab's own catalogue, whose tools may all be called. */
export function hasCatalogue({ builtin, catalogue }: LabServer): boolean {
  return builtin !== undefined || catalogue === true;
}
