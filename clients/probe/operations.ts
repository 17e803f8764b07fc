import type { Decoded } from '../../core/decoder.ts';
import { isObject, type JsonObject } from '../../core/jsonrpc.ts';
import { entriesOf, Listing } from '../../core/listings.ts';
import { RESULT_SHAPES } from '../../core/shapes.ts';
import type { ToolCall } from '../../core/target.ts';
import { type Ask, offers } from './asker.ts';

const MOST_PAGES = 500;
/** Four lists on each lane, and the tools again before each call. */
export const MOST_LIST_REQUESTS = 10 * MOST_PAGES;
const MOST_RESOURCE_BYTES = 1024 * 1024;
/** The wait is short, since some servers never answer a method that they lack. */
const UNDECLARED = { deliberate: 'asks for tools that were not declared', timeoutMs: 3000 };

/** Follows a list's cursors from its first page, until it ends, fails or comes round again. */
export async function readOn(
  first: Decoded,
  mostPages: number,
  ask: (params: JsonObject) => Promise<Decoded>,
): Promise<Listing> {
  const listing = new Listing(first);
  while (listing.nextCursor !== undefined && !listing.loops && listing.pages.length < mostPages) {
    listing.add(await ask({ cursor: listing.nextCursor }));
  }
  return listing;
}

interface Entries {
  entries: JsonObject[];
  /** Whether there may be more entries than were read. */
  isPartial: boolean;
}

async function readList(ask: Ask, opening: Decoded, method: string): Promise<Entries> {
  if (!offers(opening, RESULT_SHAPES.get(method)?.list?.capability ?? '')) return { entries: [], isPartial: false };
  const { pages, isWhole } = await readOn(await ask(method), MOST_PAGES, (params) => ask(method, params));
  return { entries: pages.flatMap((page) => entriesOf(page) ?? []).filter(isObject), isPartial: !isWhole };
}

/** Calls the tool that the user named, unless the server lists no such tool. */
export async function callTool(ask: Ask, opening: Decoded, call: ToolCall): Promise<Decoded | undefined> {
  const { entries, isPartial } = await readList(ask, opening, 'tools/list');
  const tool = entries.find(({ name }) => name === call.tool);
  if (tool === undefined && !isPartial) return undefined;
  return ask('tools/call', { name: call.tool, arguments: call.arguments }, { inputSchema: tool?.inputSchema });
}

async function usePrompts(ask: Ask, opening: Decoded): Promise<void> {
  const { entries } = await readList(ask, opening, 'prompts/list');
  const prompts = entries
    .filter(({ name }) => typeof name === 'string')
    .map(({ name, arguments: taken }) => ({ name, taken: [taken].flat().filter(isObject) }));
  const simplest = prompts.find(({ taken }) => taken.every(({ required }) => !required)) ?? prompts[0];
  const needed = simplest?.taken.filter(({ required }) => required).map(({ name }) => [name, 'mcp-lab']);
  const completable = offers(opening, 'completions') ? prompts.find(({ taken }) => taken.length > 0) : undefined;
  await Promise.all([
    simplest && ask('prompts/get', { name: simplest.name, arguments: Object.fromEntries(needed ?? []) }),
    completable &&
      ask('completion/complete', {
        ref: { type: 'ref/prompt', name: completable.name },
        argument: { name: completable.taken[0]?.name, value: '' },
      }),
  ]);
}

async function useResources(ask: Ask, opening: Decoded): Promise<void> {
  const { entries } = await readList(ask, opening, 'resources/list');
  const small = entries.find(({ uri, size }) => typeof uri === 'string' && !(Number(size) > MOST_RESOURCE_BYTES));
  if (small) await ask('resources/read', { uri: small.uri });
}

/** Uses every operation that an opening result advertises, except that it calls no tool. */
export async function useOperations(ask: Ask, opening: Decoded): Promise<void> {
  await Promise.all([
    // A server that forgot to declare its tools still lists them.
    offers(opening, 'tools') ? readList(ask, opening, 'tools/list') : ask('tools/list', undefined, UNDECLARED),
    usePrompts(ask, opening),
    useResources(ask, opening),
    readList(ask, opening, 'resources/templates/list'),
  ]);
}
