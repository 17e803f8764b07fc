import type { Decoded } from '../../decoder.ts';
import { asObject, asString, typeOf } from '../../jsonrpc.ts';
import { entriesOf } from '../../listings.ts';
import { FIRST_MODERN, REVISIONS, specLink } from '../../protocol.ts';
import { quoted } from '../../replies.ts';
import { judgeEach, type Rule } from '../../rule.ts';
import { OPTIONAL_FIELDS, type Typing, typeIn } from '../../shapes.ts';
import { finishedResults } from './results.ts';

/** The first departure from a typing, as the rest of a path and what is there, such as `.title is null, not string`. */
function mistyped(value: unknown, typing: Typing): string | undefined {
  if (value === undefined) return undefined;
  if (typeOf(value) !== typeIn(typing)) return ` is ${typeOf(value)}, not ${typeIn(typing)}`;
  if (typeof typing === 'string') return undefined;
  if (Array.isArray(value)) {
    for (const [at, entry] of value.entries()) {
      const fault = mistyped(entry, (typing as readonly [Typing])[0]);
      const name = asString(asObject(entry)?.name);
      if (fault !== undefined) return `[${name === undefined ? at : quoted(name)}]${fault}`;
    }
    return undefined;
  }
  for (const [field, inner] of Object.entries(typing)) {
    const fault = mistyped(asObject(value)?.[field], inner);
    if (fault !== undefined) return `.${field}${fault}`;
  }
  return undefined;
}

/** Only the modern lane lets a tool's output be something other than an object. */
function unwrappedOutput(page: Decoded): string | undefined {
  if (page.method !== 'tools/list' || page.asked !== 'legacy') return undefined;
  const tool = entriesOf(page)
    ?.map(asObject)
    .find((one) => one?.outputSchema && asObject(one.outputSchema)?.type !== 'object');
  return tool && `.tools[${quoted(asString(tool.name) ?? '')}].outputSchema.type is not "object"`;
}

function typeFault(decoded: Decoded): string | undefined {
  const { asked = 'legacy', method = '', result } = decoded;
  const fault = mistyped(result, OPTIONAL_FIELDS[asked][method] ?? 'object') ?? unwrappedOutput(decoded);
  return fault && `In ${method}, result${fault}`;
}

export const fieldTypes: Rule = {
  id: 'result/field-types',
  level: 'violation',
  blame: 'server',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'schema'),
  summary: 'An optional field is null or of the wrong type, so clients reject the whole result.',
  expected: 'A field with no value is left out. One that is there has the type that the schema gives.',
  fix: 'Have the serializer omit nulls (Pydantic: exclude_none; Go: omitempty; Jackson: NON_NULL), and write an empty object as {}.',
  judge: (trace) => judgeEach(finishedResults(trace), 'No result was seen.', typeFault),
};
