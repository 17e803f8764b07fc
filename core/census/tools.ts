import type { Decoded, DecodedTrace } from '../decoder.ts';
import { isMeant } from '../endpoints.ts';
import { asObject, isObject, stringsIn } from '../jsonrpc.ts';
import { endedAt, groupBy, view } from '../views.ts';
import { askedFor } from './comparing.ts';

/** A tool as a caller depends on it, such as `search(limit?: integer, query: string)`. Its wording is left out. */
function signatureOf(tool: Record<string, unknown>): string {
  const schema = asObject(tool.inputSchema);
  const required = new Set(stringsIn(schema?.required));
  const parameters = Object.entries(asObject(schema?.properties) ?? {}).map(([name, property]) => {
    const types = stringsIn([asObject(property)?.type].flat()).sort();
    return `${name}${required.has(name) ? '' : '?'}${types.length > 0 ? `: ${types.join('|')}` : ''}`;
  });
  return `${JSON.stringify(tool.name)?.replace(/^"|"$/g, '')}(${parameters.sort().join(', ')})`;
}

export function toolsOf({ result }: Decoded): string[] {
  return (Array.isArray(result?.tools) ? result.tools : []).filter(isObject).map(signatureOf).sort();
}

function isWholeList(decoded: Decoded): boolean {
  const { method, params, result } = decoded;
  const isOnePage = params?.cursor === undefined && !result?.nextCursor;
  return method === 'tools/list' && Array.isArray(result?.tools) && isOnePage && isMeant(decoded);
}

/** Sets of tool lists that ought to be equal: asked for alike, with no call between them that could change a list. */
export const comparableLists = view((endpoint: DecodedTrace): Decoded[][] => {
  const spells: Decoded[][] = [];
  const calledIn = new Set<string>();
  let lists: Decoded[] = [];
  let quietFrom = -Infinity;
  for (const decoded of endpoint) {
    const { method, sessionSent, exchange } = decoded;
    if (method === 'tools/call') {
      spells.push(lists.filter((list) => endedAt(list) <= exchange.startedAt));
      lists = [];
      quietFrom = Math.max(quietFrom, endedAt(decoded));
      if (sessionSent !== undefined) calledIn.add(sessionSent);
    } else if (isWholeList(decoded) && exchange.startedAt >= quietFrom && !calledIn.has(sessionSent ?? '')) {
      lists.push(decoded);
    }
  }
  return [...spells, lists]
    .flatMap((spell) => [...groupBy(spell, askedFor).values()])
    .filter(({ length }) => length > 1)
    .sort((one, other) => other.length - one.length);
});
