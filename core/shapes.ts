// What the official schemas require, as data. `npm run check:spec` compares this file with them.
import type { Lane } from './protocol.ts';

export type FieldType = 'string' | 'object' | 'array';
export type Fields = Readonly<Record<string, FieldType>>;

export interface ResultShape {
  /** The result's name in the schema. */
  definition: string;
  /** Required in every revision that has the method, besides `resultType` and the cache hints of modern results. */
  fields: Fields;
  /** For a list: the field that holds it, what each entry requires, and the capability that offers it. */
  list?: { field: string; definition: string; fields: Fields; capability: string };
}

/** Required of the `serverInfo` in a handshake. */
export const SERVER_INFO: Fields = { name: 'string', version: 'string' };

function listShape(definition: string, list: NonNullable<ResultShape['list']>): ResultShape {
  return { definition, fields: { [list.field]: 'array' }, list };
}

export const RESULT_SHAPES: ReadonlyMap<string, ResultShape> = new Map(
  Object.entries<ResultShape>({
    initialize: {
      definition: 'InitializeResult',
      fields: { protocolVersion: 'string', capabilities: 'object', serverInfo: 'object' },
    },
    'server/discover': { definition: 'DiscoverResult', fields: { supportedVersions: 'array', capabilities: 'object' } },
    'tools/list': listShape('ListToolsResult', {
      field: 'tools',
      definition: 'Tool',
      fields: { name: 'string', inputSchema: 'object' },
      capability: 'tools',
    }),
    'prompts/list': listShape('ListPromptsResult', {
      field: 'prompts',
      definition: 'Prompt',
      fields: { name: 'string' },
      capability: 'prompts',
    }),
    'resources/list': listShape('ListResourcesResult', {
      field: 'resources',
      definition: 'Resource',
      fields: { name: 'string', uri: 'string' },
      capability: 'resources',
    }),
    'resources/templates/list': listShape('ListResourceTemplatesResult', {
      field: 'resourceTemplates',
      definition: 'ResourceTemplate',
      fields: { name: 'string', uriTemplate: 'string' },
      capability: 'resources',
    }),
    'tools/call': { definition: 'CallToolResult', fields: { content: 'array' } },
    'prompts/get': { definition: 'GetPromptResult', fields: { messages: 'array' } },
    'resources/read': { definition: 'ReadResourceResult', fields: { contents: 'array' } },
    'completion/complete': { definition: 'CompleteResult', fields: { completion: 'object' } },
  }),
);

/** A JSON type, the types of some of an object's fields, or in brackets the type of a list's entries. */
export type Typing = FieldType | 'boolean' | 'number' | readonly [Typing] | { readonly [field: string]: Typing };

export function typeIn(typing: Typing): string {
  return typeof typing === 'string' ? typing : Array.isArray(typing) ? 'array' : 'object';
}

const DESCRIBED = { title: 'string', description: 'string', icons: 'array', _meta: 'object' } as const;
const PAGE = { nextCursor: 'string' } as const;
const CHANGING = { listChanged: 'boolean' } as const;
const RESOURCE = { ...DESCRIBED, mimeType: 'string', annotations: 'object' } as const;
const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'].map((hint) => [hint, 'boolean']);
const OPENING = {
  instructions: 'string',
  capabilities: {
    tools: CHANGING,
    prompts: CHANGING,
    resources: { ...CHANGING, subscribe: 'boolean' },
    logging: 'object',
    completions: 'object',
    experimental: 'object',
  },
} as const;

function typingsWith(schema: Typing, called: Record<string, Typing>): Record<string, Typing> {
  const annotations = { title: 'string', ...Object.fromEntries(HINTS) };
  return {
    'tools/list': { ...PAGE, tools: [{ ...DESCRIBED, annotations, inputSchema: schema, outputSchema: schema }] },
    'prompts/list': {
      ...PAGE,
      prompts: [{ ...DESCRIBED, arguments: [{ description: 'string', required: 'boolean' }] }],
    },
    'resources/list': { ...PAGE, resources: [{ ...RESOURCE, size: 'number' }] },
    'resources/templates/list': { ...PAGE, resourceTemplates: [RESOURCE] },
    'prompts/get': { description: 'string' },
    'tools/call': { isError: 'boolean', ...called },
  };
}

/** For each lane and method, the types of the fields that a result may leave out. None of them may be null. */
export const OPTIONAL_FIELDS: Readonly<Record<Lane, Readonly<Record<string, Typing>>>> = {
  legacy: {
    initialize: { ...OPENING, serverInfo: { title: 'string' } },
    ...typingsWith({ properties: 'object', required: 'array' }, { structuredContent: 'object' }),
  },
  modern: { 'server/discover': OPENING, ...typingsWith('object', {}) },
};

export const CACHE_HINTS = ['ttlMs', 'cacheScope'] as const;
export const CACHE_SCOPES: readonly unknown[] = ['public', 'private'];

/** The operations whose complete modern results carry the cache hints. */
export const CACHEABLE_METHODS: readonly string[] = [
  'server/discover',
  'tools/list',
  'prompts/list',
  'resources/list',
  'resources/templates/list',
  'resources/read',
];

const SHARED_METHODS = [...RESULT_SHAPES.keys()].filter((name) => name !== 'initialize' && name !== 'server/discover');

/** The requests that a client may send, in any revision of each lane. */
export const METHODS: Readonly<Record<Lane, readonly string[]>> = {
  legacy: [
    ...SHARED_METHODS,
    'initialize',
    'ping',
    'logging/setLevel',
    'resources/subscribe',
    'resources/unsubscribe',
    'tasks/get',
    'tasks/result',
    'tasks/cancel',
    'tasks/list',
  ],
  modern: [...SHARED_METHODS, 'server/discover', 'subscriptions/listen'],
};
