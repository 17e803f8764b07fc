import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LEGACY_REVISIONS, META } from '../../core/protocol.ts';
import { CACHEABLE_METHODS, METHODS, RESULT_SHAPES, SERVER_INFO } from '../../core/shapes.ts';
import { driftOf } from '../../scripts/spec/drift.ts';
import { readSchemas } from '../../scripts/spec/read.ts';
import { scratchFolder } from '../support/cli.ts';

const MODERN = '2026-07-28';
const CODES = {
  Parse: -32700,
  InvalidRequest: -32600,
  MethodNotFound: -32601,
  InvalidParams: -32602,
  Internal: -32603,
  HeaderMismatch: -32020,
  MissingRequiredClientCapability: -32021,
  UnsupportedProtocolVersion: -32022,
};

const requiring = (fields, also = []) => ({
  required: [...Object.keys(fields), ...also],
  properties: Object.fromEntries(Object.entries(fields).map(([name, type]) => [name, { type }])),
});
const request = (method) => ({ properties: { method: { const: method } } });

/** The least that a schema of that lane must say to agree with the rules. */
function smallSchema(lane) {
  const schema = { ClientRequest: { anyOf: METHODS[lane].map(request) } };
  for (const [method, { definition, fields, list }] of RESULT_SHAPES) {
    if (!METHODS[lane].includes(method)) continue;
    const hints = CACHEABLE_METHODS.includes(method) ? ['ttlMs', 'cacheScope'] : [];
    schema[definition] = requiring(fields, lane === 'modern' ? ['resultType', ...hints] : []);
    if (list) schema[list.definition] = requiring(list.fields);
  }
  if (lane === 'legacy') return { ...schema, Implementation: requiring(SERVER_INFO) };
  for (const [name, code] of Object.entries(CODES)) schema[`${name}Error`] = { properties: { code: { const: code } } };
  return {
    ...schema,
    CacheableResult: { properties: { cacheScope: { enum: ['private', 'public'] } } },
    RequestMetaObject: requiring({ [META.version]: 'string', [META.clientCapabilities]: 'object' }),
  };
}

const smallSchemas = () =>
  new Map([...LEGACY_REVISIONS.map((revision) => [revision, smallSchema('legacy')]), [MODERN, smallSchema('modern')]]);

test.each([
  ['a new revision', (all) => all.set('2027-03-01', {}), 'revisions: 2027-03-01 is only in the schema'],
  ['a missing revision', (all) => all.delete('2025-03-26'), 'revisions: 2025-03-26 is only in the rules'],
  ['a new method', (all) => all.get(MODERN).ClientRequest.anyOf.push(request('ping')), 'modern methods: ping'],
  ['a new required field', (all) => all.get('2025-06-18').Tool.required.push('title'), 'of Tool: title is only in'],
  [
    'a field that became optional',
    (all) => all.get(MODERN).ListToolsResult.required.pop(),
    'cacheScope is only in the rules',
  ],
  [
    'a newly cacheable result',
    (all) => all.get(MODERN).GetPromptResult.required.push('ttlMs'),
    'cacheable results: GetPromptResult',
  ],
  [
    'a changed type',
    (all) => Object.assign(all.get(MODERN).Tool.properties.name, { type: 'array' }),
    'Tool.name is of type array',
  ],
  [
    'a renumbered error',
    (all) => Object.assign(all.get(MODERN).ParseError.properties.code, { const: -1 }),
    'ParseError -1',
  ],
  [
    'a changed type of an optional field',
    (all) => Object.assign(all.get(MODERN).ListToolsResult.properties, { nextCursor: { type: 'integer' } }),
    'ListToolsResult.nextCursor is of type number',
  ],
  ['an emptied schema', (all) => all.set('2024-11-05', {}), '2024-11-05: ClientRequest names no method'],
])('%s is drift', (_, edit, line) => {
  const schemas = smallSchemas();
  expect(driftOf(schemas)).toEqual([]);
  edit(schemas);
  expect(driftOf(schemas).join('\n')).toContain(line);
});

test("reads the spec's repository or its schema folder, without the draft and despite a byte order mark", () => {
  const checkout = scratchFolder();
  for (const [revision, $defs] of [...smallSchemas(), ['draft', {}]]) {
    mkdirSync(join(checkout, 'schema', revision), { recursive: true });
    writeFileSync(join(checkout, 'schema', revision, 'schema.json'), `\ufeff${JSON.stringify({ $defs })}\r\n`);
  }
  expect(readSchemas(checkout)).toEqual(smallSchemas());
  expect(readSchemas(join(checkout, 'schema'))).toEqual(smallSchemas());
  writeFileSync(join(checkout, 'schema', MODERN, 'schema.json'), '{');
  expect(() => readSchemas(checkout)).toThrow(/Cannot read .*2026-07-28/);
});

test('a folder without schemas is an error, not a pass', () => {
  expect(() => readSchemas(scratchFolder())).toThrow(/holds no REVISION/);
});
