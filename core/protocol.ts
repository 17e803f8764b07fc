export const LEGACY_REVISIONS = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'] as const;
export const MODERN_REVISIONS = ['2026-07-28'] as const;
export const REVISIONS = [...LEGACY_REVISIONS, ...MODERN_REVISIONS] as const;
export type Revision = (typeof REVISIONS)[number];

export const NEWEST_LEGACY = LEGACY_REVISIONS[LEGACY_REVISIONS.length - 1] as Revision;
/** What scripted requests ask for, so that listing a later revision does not turn today's servers away. */
export const FIRST_MODERN: Revision = MODERN_REVISIONS[0];
/** The first revision in which requests after the handshake carry the version header. */
export const VERSION_HEADER_SINCE: Revision = '2025-06-18';

/** A draft that shipped in the official SDKs, which still accept it. */
export const EARLY_DRAFT = '2024-10-07';

export const ERAS = ['legacy', 'dual', 'modern'] as const;
export type Era = (typeof ERAS)[number];
export type Lane = 'legacy' | 'modern';

export const HEADER = {
  version: 'MCP-Protocol-Version',
  method: 'Mcp-Method',
  name: 'Mcp-Name',
  paramPrefix: 'Mcp-Param-',
  session: 'Mcp-Session-Id',
} as const;

export const META = {
  version: 'io.modelcontextprotocol/protocolVersion',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  subscriptionId: 'io.modelcontextprotocol/subscriptionId',
} as const;

export const ERROR = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
} as const;

/** The codes that only a modern server sends, and on which a client must not fall back. */
export const MODERN_ERROR_CODES: readonly number[] = [
  ERROR.headerMismatch,
  ERROR.missingCapability,
  ERROR.unsupportedVersion,
];

/** For each method that needs `Mcp-Name`, the parameter that the header mirrors. */
export const NAME_SOURCE: ReadonlyMap<string, string> = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
]);

export function isRevision(version: unknown): version is Revision {
  return (REVISIONS as readonly unknown[]).includes(version);
}

/** Versions are dates, so an unpublished one still falls on one side of the change. */
export function laneOfVersion(version: string): Lane {
  return /^\d{4}-\d\d-\d\d$/.test(version) && version >= FIRST_MODERN ? 'modern' : 'legacy';
}

export function specLink(revision: Revision, page: string): string {
  return `https://modelcontextprotocol.io/specification/${revision}/${page}`;
}
