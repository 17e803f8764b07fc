import { type Node, parseTree } from 'jsonc-parser';
import type { Exchange } from '../exchange.ts';
import { headerValue, mediaType } from '../headers.ts';
import { parseJson } from '../jsonrpc.ts';
import { HEADER } from '../protocol.ts';

/** A piece of a reply as its bytes stand, with the pieces inside it by their place, in order. */
export interface Part {
  kind: string;
  raw: string;
  inner?: Map<string, Part>;
  /** What stands between the inner parts: brackets, commas, white space and the spelling of keys. */
  layout?: string;
}

/** Anything deeper is compared as one piece. */
const MOST_DEPTH = 100;

const text = (raw: string): Part => ({ kind: 'text', raw });

function nameOf(item: Node): unknown {
  return item.children?.find((property) => property.children?.[0]?.value === 'name')?.children?.[1]?.value;
}

/** Entries with distinct names go by name, so that one new tool is one difference and shifts nothing. */
function placesOfItems(items: readonly Node[], where: string): string[] {
  const names = items.map(nameOf);
  const areNamed = names.every((name) => typeof name === 'string') && new Set(names).size === names.length;
  return items.map((_, position) => `${where}[${areNamed ? names[position] : position}]`);
}

function jsonPart(source: string, node: Node, where: string, depth = 0): Part {
  const end = node.offset + node.length;
  const raw = source.slice(node.offset, end);
  const { type, children } = node;
  if (children === undefined || depth === MOST_DEPTH) return { kind: type, raw };
  const values = type === 'array' ? children : children.map((property) => property.children?.[1] as Node);
  const places =
    type === 'array'
      ? placesOfItems(children, where)
      : children.map((property) => `${where}${where && '.'}${property.children?.[0]?.value}`);
  const inner = new Map<string, Part>();
  let layout = '';
  let from = node.offset;
  values.forEach((value, position) => {
    const place = places[position] as string;
    inner.set(inner.has(place) ? `${place} (${position})` : place, jsonPart(source, value, place, depth + 1));
    layout += `${source.slice(from, value.offset)}…`;
    from = value.offset + value.length;
  });
  return { kind: type, raw, inner, layout: layout + source.slice(from, end) };
}

function messagePart(json: string, where: string): Part {
  try {
    return jsonPart(json, parseTree(json) as Node, where);
  } catch (error) {
    // The parser recurses, and runs out of stack some thousands of levels down.
    if (error instanceof RangeError) return text(json);
    throw error;
  }
}

/** The JSON texts in a body, and what frames them. An SSE comment is left out, since keep-alives go by the clock. */
function unframed({ request, reply }: Exchange): { frame: string; messages: string[] } {
  const messages: string[] = [];
  const lifted = (json: string): string => {
    if (typeof (parseJson(json) ?? undefined) !== 'object') return json;
    messages.push(json);
    return '<json>';
  };
  const body = reply?.body ?? '';
  if (mediaType(reply?.headers) !== 'text/event-stream') {
    return { frame: body.replace(/\S(.*\S)?/s, lifted), messages };
  }
  // Whether a standing stream's first event comes along with its headers is a race.
  if (request.method === 'GET') return { frame: '', messages };
  const events = body.split(/(?<=\n\r?\n)/).filter((event) => !/^(:[^\n]*\n)+\r?\n$/.test(event));
  const frame = events.join('').replace(/^(data: ?)([^\r\n]+)/gm, (_, field, json) => field + lifted(json));
  return { frame, messages };
}

/** All that is compared: the status, the MCP headers, Content-Type and the body. */
export function partsOf(exchange: Exchange): Part {
  const { reply, failure } = exchange;
  const names = new Set((reply?.headers ?? []).map(([name]) => name.toLowerCase()));
  const headers = [...names].filter((name) => /^(mcp-|content-type$)/.test(name)).sort();
  const headerPart = (name: string): Part => ({
    kind: name === HEADER.session.toLowerCase() ? 'opaque' : 'text',
    raw: headerValue(reply?.headers, name) ?? '',
  });
  const { frame, messages } = unframed(exchange);
  const inner = new Map<string, Part>([
    ['status', text(reply ? String(reply.status) : `no reply (${failure?.kind})`)],
    ...headers.map((name): [string, Part] => [`header ${name}`, headerPart(name)]),
    ['body', text(frame)],
    ...messages.map((json, position): [string, Part] => {
      const isLast = position === messages.length - 1;
      const place = isLast ? 'message' : `message ${position + 1}`;
      return [place, messagePart(json, isLast ? '' : place)];
    }),
  ]);
  return { kind: 'reply', raw: JSON.stringify([...inner].map(([place, { raw }]) => [place, raw])), inner };
}
