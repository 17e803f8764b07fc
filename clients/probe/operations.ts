import type { Decoded } from '../../core/decoder.ts';
import { isObject, type JsonObject } from '../../core/jsonrpc.ts';
import { RESULT_SHAPES } from '../../core/shapes.ts';
import type { ToolCall } from '../../core/target.ts';
import { type Ask, offers } from './asker.ts';

const MOST_PAGES = 20;
const MOST_RESOURCE_BYTES = 1024 * 1024;
/** The wait is short, since some servers never answer a method that they lack. */
const UNDECLARED = { deliberate: 'asks for tools that were not declared', timeoutMs: 3000 };

interface Listing {
  entries: JsonObject[];
  /** Whether there may be more entries than were read. */
  isPartial: boolean;
}

async function readList(ask: Ask, opening: Decoded, method: string): Promise<Listing> {
  const list = RESULT_SHAPES.get(method)?.list;
  const entries: JsonObject[] = [];
  if (list === undefined || !offers(opening, list.capability)) return { entries, isPartial: false };
  let cursor: string | undefined;
  for (let page = 0; page < MOST_PAGES; page++) {
    const { result } = await ask(method, cursor === undefined ? undefined : { cursor });
    for (const entry of [result?.[list.field]].flat()) if (isObject(entry)) entries.push(entry);
    if (typeof result?.nextCursor !== 'string' || result.nextCursor === '') return { entries, isPartial: !result };
    cursor = result.nextCursor;
  }
  return { entries, isPartial: true };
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
