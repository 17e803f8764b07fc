import { dirname, resolve } from 'node:path';
import { secretsOf } from '../../clients/probe/stdio.ts';
import type { Target } from '../../core/target.ts';
import { routingOf } from '../../lb/routing.ts';
import { packagePath } from '../../system/paths.ts';
import { type Deviation, readDeviations } from '../deviations.ts';
import {
  aloneDeployment,
  type Lab,
  type LabClient,
  type LabDeployment,
  type LabServer,
  replicasIn,
  replicasOf,
} from '../lab.ts';
import { mistakesInNames, mistakesInValues } from './check.ts';
import { type LabFile, labFileSchema, type WrittenClient, type WrittenServer } from './schema.ts';
import { Variables } from './variables.ts';
import { type KeyPath, readYaml } from './yaml.ts';

export const BUILTIN_LAB = packagePath('lab.yaml');

/** The variables that the lab sets itself, and so does not look for in its own environment. */
const GIVEN = {
  server: { inEnv: ['PORT'], inCommand: ['PORT', 'HOST', 'INSTANCE'] },
  client: { inEnv: [], inCommand: ['MCP_URL'] },
} as const;

function asText(values: Record<string, unknown>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}

function programOf<T extends WrittenServer | WrittenClient>(
  written: T,
  path: KeyPath,
  variables: Variables,
  given: (typeof GIVEN)[keyof typeof GIVEN],
): Omit<T, 'env'> & { env: Record<string, string> } {
  const env = variables.expand(asText(written.env), [...path, 'env'], given.inEnv);
  const known = [...given.inCommand, ...Object.keys(env)];
  const command = written.command && variables.inCommand(written.command, [...path, 'command'], known);
  const setup = written.setup && variables.inCommand(written.setup, [...path, 'setup']);
  return Object.assign({ ...written, command, setup }, { env });
}

function serverOf(name: string, written: WrittenServer, variables: Variables): LabServer {
  const path = ['servers', name];
  const { url, image, headers } = variables.expand(
    { url: written.url, image: written.image, headers: asText(written.headers) },
    path,
  );
  const lines = Object.entries(headers).map(([header, value]): [string, string] => [header, value.trim()]);
  return {
    ...programOf(written, path, variables, GIVEN.server),
    name,
    replicas: written.replicas ?? 1,
    url,
    image,
    headers: lines,
  };
}

function deploymentsOf(file: LabFile, servers: Map<string, LabServer>): LabDeployment[] {
  const everyReplica = [...servers.values()].flatMap((server) => replicasOf(server));
  const declared = Object.entries(file.deployments ?? {}).map(([name, written]): LabDeployment => {
    const routing = routingOf(written);
    const replicas = replicasIn(routing, everyReplica);
    const group = routing.faults.length > 0 ? 'path' : 'fleet';
    return { name, group, about: written.about, specimen: written.specimen ?? false, direct: false, routing, replicas };
  });
  const used = new Set([
    ...declared.flatMap(({ replicas }) => replicas.map(({ server }) => server)),
    ...file.rehearsals.flatMap(Object.values),
  ]);
  return [...[...servers.values()].map((server) => aloneDeployment(server, used.has(server.name))), ...declared];
}

function deviationsOf(file: LabFile, folder: string): Deviation[] {
  const files = [packagePath('known-deviations.yaml'), ...(file.deviations ? [resolve(folder, file.deviations)] : [])];
  return [...new Set(files)].flatMap(readDeviations);
}

/** A program may print these as it fails, whether they are written in the lab file or inherited. */
function credentialsOf({ command, setup, image, env }: Partial<LabServer>): string[] {
  if ((command ?? setup ?? image) === undefined) return [];
  const words = [command, setup].join(' ').replace(/["']/g, '').split(/\s+/);
  return secretsOf({ command: 'sh', args: words, env }).filter((value) => !value.startsWith('$'));
}

function labOf(file: LabFile, folder: string, variables: Variables): Lab {
  const servers = new Map(Object.entries(file.servers).map(([name, each]) => [name, serverOf(name, each, variables)]));
  const clients = Object.entries(file.clients ?? {}).map(
    ([name, written]): LabClient => ({ ...programOf(written, ['clients', name], variables, GIVEN.client), name }),
  );
  return {
    folder,
    servers,
    clients,
    builtinClients: file.builtinClients,
    call: variables.expand(file.call, ['call']),
    deployments: deploymentsOf(file, servers),
    rehearsals: file.rehearsals,
    load: file.load,
    accept: file.accept as Lab['accept'],
    deviations: deviationsOf(file, folder),
    deviationsFile: file.deviations,
    variables: [...variables.names],
    secrets: [...new Set([...variables.values, ...[...servers.values(), ...clients].flatMap(credentialsOf)])],
  };
}

/** Reads a lab file. With `keepVariables`, each `${VAR}` stays as written, for output that others will expand. */
export function loadLab(file = BUILTIN_LAB, { keepVariables = false } = {}): Lab {
  const { value, reject } = readYaml(file, labFileSchema);
  reject(mistakesInNames(value));
  const variables = new Variables(keepVariables ? undefined : process.env);
  const lab = labOf(value, resolve(dirname(file)), variables);
  reject(variables.mistakes);
  if (!keepVariables) reject(mistakesInValues(lab));
  return lab;
}

/** A lab of one endpoint that is already running. */
export function labOfUrl({ url, headers, call }: Target): Lab {
  const lab = labOf(labFileSchema.parse({ servers: { target: { url } } }), process.cwd(), new Variables(undefined));
  for (const server of lab.servers.values()) server.headers = headers;
  return { ...lab, call };
}
