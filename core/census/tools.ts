import type { DecodedTrace } from '../decoder.ts';
import { isMeant } from '../endpoints.ts';
import { asObject, isObject, stringsIn } from '../jsonrpc.ts';
import { entriesOf, type Listing, listings } from '../listings.ts';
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

/** Equal pages share one array. */
const signaturesOf = view((tools: unknown[]) => tools.filter(isObject).map(signatureOf));

export function toolsOf({ pages }: Listing): string[] {
  return [...new Set(pages.flatMap((page) => signaturesOf(entriesOf(page) ?? [])))].sort();
}

export const toolListings = view((endpoint) =>
  listings(endpoint).filter(({ first }) => first.method === 'tools/list' && isMeant(first)),
);

/** Sets of whole tool lists that ought to be equal: asked for alike, with no call between them that could change one. */
export const comparableLists = view((endpoint: DecodedTrace): Listing[][] => {
  const startedBy = new Map(toolListings(endpoint).map((listing) => [listing.first, listing]));
  const spells: Listing[][] = [];
  const calledIn = new Set<string>();
  let lists: Listing[] = [];
  let quietFrom = -Infinity;
  for (const decoded of endpoint) {
    const { method, sessionSent, exchange } = decoded;
    const listing = startedBy.get(decoded);
    if (method === 'tools/call') {
      spells.push(lists.filter(({ last }) => endedAt(last) <= exchange.startedAt));
      lists = [];
      quietFrom = Math.max(quietFrom, endedAt(decoded));
      if (sessionSent !== undefined) calledIn.add(sessionSent);
    } else if (listing?.isWhole && exchange.startedAt >= quietFrom && !calledIn.has(sessionSent ?? '')) {
      lists.push(listing);
    }
  }
  return [...spells, lists]
    .flatMap((spell) => [...groupBy(spell, ({ first }) => askedFor(first)).values()])
    .filter(({ length }) => length > 1)
    .sort((one, other) => other.length - one.length);
});
