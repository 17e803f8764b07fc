import { SDK_CLIENTS } from '../../clients/sdk/clients.ts';
import type { Lab } from '../lab.ts';
import type { LabFile } from './schema.ts';
import { type KeyPath, likelyIntent, type Mistake } from './yaml.ts';

function mustBeOneOf(kind: string, name: string, choices: readonly string[], path: KeyPath): Mistake[] {
  if (choices.includes(name)) return [];
  return [{ path, message: `There is no ${kind} "${name}".${likelyIntent(name, choices)}` }];
}

/** Names become host names and file names, in which letter case does not count. */
function clashes(named: readonly { name: string; path: KeyPath; kind: string }[]): Mistake[] {
  const kinds = new Map<string, string>();
  return named.flatMap(({ name, path, kind }) => {
    const taken = kinds.get(name.toLowerCase());
    kinds.set(name.toLowerCase(), kind);
    return taken === undefined ? [] : [{ path, message: `The name "${name}" is already that of ${taken}.` }];
  });
}

/** Mistakes that the schema cannot see, since they lie between one entry and another. */
export function mistakesInNames(file: LabFile): Mistake[] {
  const servers = Object.keys(file.servers);
  const replicas = Object.entries(file.servers).flatMap(([server, { replicas = 1 }]) =>
    Array.from({ length: replicas }, (_, index) => `${server}-${index + 1}`),
  );
  const builtinClients = SDK_CLIENTS.map(({ name }) => name);
  const members = [...servers, ...replicas];
  const deployments = Object.entries(file.deployments ?? {});
  const inPool = (names: readonly string[] = [], ...path: KeyPath): Mistake[] =>
    names.flatMap((name, index) => mustBeOneOf('server', name, members, ['deployments', ...path, 'servers', index]));
  const serverNames = servers.map((name) => ({ name, path: ['servers', name], kind: 'a server' }));
  return [
    ...clashes([...replicas.map((name) => ({ name, path: [], kind: "another server's replica" })), ...serverNames]),
    ...clashes([
      ...serverNames,
      ...deployments.map(([name]) => ({ name, path: ['deployments', name], kind: 'a deployment' })),
    ]),
    ...clashes([
      ...builtinClients.map((name) => ({ name, path: [], kind: 'a built-in client' })),
      ...Object.keys(file.clients ?? {}).map((name) => ({ name, path: ['clients', name], kind: 'a client' })),
    ]),
    ...(file.builtinClients ?? []).flatMap((name, index) =>
      mustBeOneOf('built-in client', name, builtinClients, ['builtinClients', index]),
    ),
    ...deployments.flatMap(([name, { servers, pools = {} }]) => [
      ...inPool(servers, name),
      ...Object.entries(pools).flatMap(([pool, { servers }]) => inPool(servers, name, 'pools', pool)),
    ]),
    ...(file.load ?? []).flatMap(({ deployment }, index) =>
      mustBeOneOf(
        'deployment',
        deployment,
        [...servers, ...deployments.map(([name]) => name)],
        ['load', index, 'deployment'],
      ),
    ),
    ...file.rehearsals.flatMap((pair, index) =>
      Object.entries(pair).flatMap(([key, name]) => mustBeOneOf('server', name, servers, ['rehearsals', index, key])),
    ),
  ];
}

/** Mistakes that show only once variables have their values, which no message quotes. */
export function mistakesInValues({ servers }: Lab): Mistake[] {
  return [...servers.values()].flatMap(({ name, url, headers }) => [
    ...(url === undefined || (/^https?:\/\//i.test(url) && URL.canParse(url))
      ? []
      : [{ path: ['servers', name, 'url'], message: 'Give a whole URL, such as http://localhost:3000/mcp.' }]),
    ...headers
      .filter(([, value]) => /[^\t -~\x80-\xff]/.test(value))
      .map(([header]) => ({
        path: ['servers', name, 'headers', header],
        message: 'The value holds a line break or another character that HTTP forbids.',
      })),
  ]);
}
