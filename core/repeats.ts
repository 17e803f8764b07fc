// A census asks for one tool list about a hundred times. A trace holds a long one once, and refers to it after that.
import type { Decoded } from './decoder.ts';
import { asObject, type Message } from './jsonrpc.ts';

const SAME_AS = '_mcpLabSameAsResponse';

/** The JSON that stands in a body for the tools of the response with that id. */
export function referenceTo(id: unknown): string {
  return JSON.stringify([{ [SAME_AS]: id }]);
}

function toolsIn(message: Message | undefined): unknown[] | undefined {
  const tools = asObject(message?.result)?.tools;
  return Array.isArray(tools) ? tools : undefined;
}

export function referenceIn(message: Message | undefined): unknown {
  return asObject(toolsIn(message)?.[0])?.[SAME_AS];
}

/** Gives each result that refers to another's tools those tools. Where they are not in the trace, its body is unseen. */
export function resolveRepeats(trace: Decoded[], decodeUnseen: (decoded: Decoded) => Decoded): Decoded[] {
  if (trace.every(({ response }) => referenceIn(response) === undefined)) return trace;
  const lists = new Map(
    trace.filter(({ response }) => toolsIn(response)).map(({ response }) => [response?.id, toolsIn(response)]),
  );
  return trace.map((decoded) => {
    const reference = referenceIn(decoded.response);
    if (reference === undefined) return decoded;
    if (!lists.has(reference)) return decodeUnseen(decoded);
    Object.assign(decoded.result ?? {}, { tools: lists.get(reference) });
    return decoded;
  });
}
