import { asObject, asString, isObject } from '../../jsonrpc.ts';
import { entriesOf } from '../../listings.ts';
import { FIRST_MODERN, specLink } from '../../protocol.ts';
import { quoted } from '../../replies.ts';
import { explainingNothing, type Rule } from '../../rule.ts';
import { view } from '../../views.ts';
import { judgeModern, MODERN_VIOLATION } from './modern-requests.ts';

const ANNOTATION = 'x-mcp-header';
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORABLE_TYPES: readonly unknown[] = ['string', 'integer', 'boolean', 'null'];
/** Keywords that hold sample data, where the annotation's name would be just a key. */
const DATA_KEYWORDS = ['default', 'const', 'enum', 'examples'];

function annotationFault(inputSchema: unknown): string | undefined {
  const names = new Set<string>();
  const pending = [{ schema: inputSchema, isReachable: true }];
  for (const { schema, isReachable } of pending) {
    if (typeof schema !== 'object' || schema === null) continue;
    for (const [keyword, value] of Object.entries(schema)) {
      if (keyword === 'properties') {
        for (const child of Object.values(asObject(value) ?? {})) pending.push({ schema: child, isReachable });
      } else if (!DATA_KEYWORDS.includes(keyword)) pending.push({ schema: value, isReachable: false });
    }
    if (!isObject(schema) || !(ANNOTATION in schema)) continue;
    const name = asString(schema[ANNOTATION]) ?? '';
    if (!TOKEN.test(name)) return `${quoted(name)} is not a header name`;
    if (!isReachable || schema === inputSchema) return `${name} is not reached through properties alone`;
    if (![schema.type ?? []].flat().every((type) => MIRRORABLE_TYPES.includes(type))) {
      return `${name} is not on a string, an integer or a boolean`;
    }
    if (names.has(name.toLowerCase())) return `${name} is used twice`;
    names.add(name.toLowerCase());
  }
  return undefined;
}

/** Equal lists share one array. */
const toolFault = view((tools: unknown[]): string | undefined => {
  for (const tool of tools.filter(isObject)) {
    const fault = annotationFault(tool.inputSchema);
    if (fault !== undefined) return `In the tool ${quoted(asString(tool.name) ?? '')}, ${fault}`;
  }
  return undefined;
});

export const toolHeaders: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/tool-headers',
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#schema-extension'),
  summary: `A tool has an invalid ${ANNOTATION}, so clients must drop it from the list.`,
  expected: 'A unique header name, on a string, integer or boolean property that is reached through properties alone.',
  fix: 'Correct the annotation, or remove it.',
  judge: (trace) =>
    explainingNothing(
      judgeModern(
        trace,
        ({ method, result }) => method === 'tools/list' && result !== undefined,
        'The modern lane listed no tools.',
        (page) => toolFault(entriesOf(page) ?? []),
        ANNOTATION,
      ),
    ),
};
