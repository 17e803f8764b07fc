import { asObject, asString, type JsonObject, stringsIn } from '../../core/jsonrpc.ts';
import { ERROR, isRevision, type Lane, laneOfVersion, META, REVISIONS } from '../../core/protocol.ts';
import {
  CACHE_HINTS,
  CACHE_SCOPES,
  CACHEABLE_METHODS,
  type Fields,
  METHODS,
  OPTIONAL_FIELDS,
  RESULT_SHAPES,
  SERVER_INFO,
  type Typing,
  typeIn,
} from '../../core/shapes.ts';

/** The definitions in one revision's schema.json. */
export type Definitions = JsonObject;

const ERROR_DEFINITIONS = {
  ParseError: ERROR.parse,
  InvalidRequestError: ERROR.invalidRequest,
  MethodNotFoundError: ERROR.methodNotFound,
  InvalidParamsError: ERROR.invalidParams,
  InternalError: ERROR.internal,
  HeaderMismatchError: ERROR.headerMismatch,
  MissingRequiredClientCapabilityError: ERROR.missingCapability,
  UnsupportedProtocolVersionError: ERROR.unsupportedVersion,
};

function resolved(definitions: Definitions, schema: unknown): JsonObject | undefined {
  const name = asString(asObject(schema)?.$ref)?.split('/').at(-1);
  return asObject(name === undefined ? schema : definitions[name]);
}

function propertyOf(definitions: Definitions, schema: unknown, name: string): JsonObject | undefined {
  return resolved(definitions, asObject(resolved(definitions, schema)?.properties)?.[name]);
}

function compared(subject: string, inRules: readonly unknown[], inSchema: readonly unknown[]): string[] {
  const only = (some: readonly unknown[], others: readonly unknown[], side: string): string[] =>
    [...new Set(some)]
      .filter((item) => !others.includes(item))
      .map((item) => `${subject}: ${item} is only in the ${side}`);
  return [...only(inSchema, inRules, 'schema'), ...only(inRules, inSchema, 'rules')];
}

function methodsOf(definitions: Definitions): string[] {
  const requests = asObject(definitions.ClientRequest)?.anyOf;
  return stringsIn([requests].flat().map((request) => propertyOf(definitions, request, 'method')?.const));
}

function fieldDrift(definitions: Definitions, name: string, fields: Fields, also: readonly string[] = []): string[] {
  const definition = asObject(definitions[name]);
  if (definition === undefined) return [`${name} is not in the schema`];
  const retyped = Object.entries(fields).flatMap(([field, type]) => {
    const declared = propertyOf(definitions, definition, field)?.type ?? type;
    return declared === type ? [] : `${name}.${field} is of type ${declared} in the schema, and ${type} in the rules`;
  });
  const required = stringsIn(definition.required);
  return [...compared(`required fields of ${name}`, [...Object.keys(fields), ...also], required), ...retyped];
}

/** A field that a revision does not have yet is no drift. */
function typingDrift(definitions: Definitions, path: string, schema: unknown, typing: Typing): string[] {
  const { type, items } = resolved(definitions, schema) ?? {};
  const declared = type === 'integer' ? 'number' : (type ?? typeIn(typing));
  if (declared !== typeIn(typing))
    return [`${path} is of type ${declared} in the schema, and ${typeIn(typing)} in the rules`];
  return Object.entries(typeof typing === 'string' ? {} : typing).flatMap(([field, inner]) =>
    typingDrift(definitions, `${path}.${field}`, items ?? propertyOf(definitions, schema, field), inner),
  );
}

function resultDrift(definitions: Definitions, lane: Lane): string[] {
  return methodsOf(definitions).flatMap((method) => {
    const shape = RESULT_SHAPES.get(method);
    if (shape === undefined) return [];
    const added = lane === 'legacy' ? [] : ['resultType', ...(CACHEABLE_METHODS.includes(method) ? CACHE_HINTS : [])];
    const entries = shape.list ? fieldDrift(definitions, shape.list.definition, shape.list.fields) : [];
    const info = method === 'initialize' ? fieldDrift(definitions, 'Implementation', SERVER_INFO) : [];
    const typing = OPTIONAL_FIELDS[lane][method] ?? 'object';
    const optional = typingDrift(definitions, shape.definition, definitions[shape.definition], typing);
    return [...fieldDrift(definitions, shape.definition, shape.fields, added), ...entries, ...info, ...optional];
  });
}

function modernDrift(definitions: Definitions): string[] {
  const cacheable = Object.keys(definitions).filter(
    (name) => name !== 'CacheableResult' && stringsIn(asObject(definitions[name])?.required).includes('ttlMs'),
  );
  const codes = Object.entries(definitions).flatMap(([name, definition]) => {
    const code = name.endsWith('Error') && /"const":(-\d+)/.exec(JSON.stringify(definition))?.[1];
    return code ? `${name} ${code}` : [];
  });
  const scopes = stringsIn(propertyOf(definitions, definitions.CacheableResult, 'cacheScope')?.enum);
  return [
    ...compared(
      'cacheable results',
      CACHEABLE_METHODS.map((method) => RESULT_SHAPES.get(method)?.definition),
      cacheable,
    ),
    ...compared('cache scopes', CACHE_SCOPES, scopes),
    ...compared(
      'error codes',
      Object.entries(ERROR_DEFINITIONS).map((entry) => entry.join(' ')),
      codes,
    ),
    ...fieldDrift(definitions, 'RequestMetaObject', { [META.version]: 'string', [META.clientCapabilities]: 'object' }),
  ];
}

/** Each way in which the official schemas, by revision, differ from what the rules hold to be required. */
export function driftOf(schemas: ReadonlyMap<string, Definitions>): string[] {
  const known = [...schemas].filter(([revision]) => isRevision(revision));
  const methodDrift = (['legacy', 'modern'] as const).flatMap((lane) => {
    const methods = known.flatMap(([revision, schema]) => (laneOfVersion(revision) === lane ? methodsOf(schema) : []));
    return compared(`${lane} methods`, METHODS[lane], methods);
  });
  const shapeDrift = known.flatMap(([revision, definitions]) => {
    const lane = laneOfVersion(revision);
    const drift = [...resultDrift(definitions, lane), ...(lane === 'modern' ? modernDrift(definitions) : [])];
    if (methodsOf(definitions).length === 0) drift.push('ClientRequest names no method');
    return drift.map((line) => `${revision}: ${line}`);
  });
  return [...compared('revisions', REVISIONS, [...schemas.keys()]), ...methodDrift, ...shapeDrift];
}
