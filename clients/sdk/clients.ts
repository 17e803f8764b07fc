// What each built-in client is. An SDK is loaded only when its client first connects.
import { FEATURES, type Feature } from '../../core/catalogue.ts';
import { type Era, FIRST_MODERN, LEGACY_REVISIONS, type Revision } from '../../core/protocol.ts';
import type { LaneFeatures } from '../subject.ts';
import type { CreateConnection } from './connection.ts';

export interface SdkClient {
  name: string;
  about: string;
  era: Era;
  /** The published revisions that it speaks, oldest first. */
  versions: readonly Revision[];
  transport: 'streamable-http' | 'http-sse';
  features: LaneFeatures;
  sdk: { package: string; version: string };
  load(): Promise<CreateConnection>;
}

const ALWAYS: Feature[] = ['progress', 'list-changed', 'prompt', 'resource'];
const WITH_ELICITATION: Feature[] = [...ALWAYS, 'elicitation'];

function legacy(revision: Revision, release: string, features: Feature[]): Omit<SdkClient, 'load'> {
  return {
    name: `sdk-${revision}`,
    about: `The 1.x SDK as it was at ${revision}.`,
    era: 'legacy',
    versions: LEGACY_REVISIONS.filter((version) => version <= revision),
    transport: 'streamable-http',
    features: { legacy: features },
    sdk: { package: '@modelcontextprotocol/sdk', version: release },
  };
}

const SECOND_MAJOR = {
  transport: 'streamable-http',
  sdk: { package: '@modelcontextprotocol/client', version: '2.6.0' },
} as const;

export const SDK_CLIENTS: readonly SdkClient[] = [
  {
    ...legacy('2024-11-05', '1.10.2', ALWAYS),
    load: async () => (await import('./releases/2024-11-05.ts')).streamable,
  },
  {
    ...legacy('2025-03-26', '1.12.3', ALWAYS),
    load: async () => (await import('./releases/2025-03-26.ts')).streamable,
  },
  {
    ...legacy('2025-06-18', '1.24.0', WITH_ELICITATION),
    load: async () => (await import('./releases/2025-06-18.ts')).streamable,
  },
  {
    ...legacy('2025-11-25', '1.32.3', WITH_ELICITATION),
    load: async () => (await import('./releases/2025-11-25.ts')).streamable,
  },
  {
    ...legacy('2024-11-05', '1.10.2', ALWAYS),
    name: 'sdk-http-sse',
    about: 'The 1.x SDK on the deprecated HTTP+SSE transport.',
    transport: 'http-sse',
    load: async () => (await import('./releases/2024-11-05.ts')).httpSse,
  },
  {
    ...SECOND_MAJOR,
    name: 'sdk2-default',
    about: 'The 2.x SDK with its defaults, which speak only the legacy era.',
    era: 'legacy',
    versions: LEGACY_REVISIONS,
    features: { legacy: WITH_ELICITATION },
    load: async () => (await import('./modern.ts')).modernConnections(),
  },
  {
    ...SECOND_MAJOR,
    name: 'sdk2-auto',
    about: 'The 2.x SDK in auto mode: it tries discovery, and falls back to the handshake.',
    era: 'dual',
    versions: [...LEGACY_REVISIONS, FIRST_MODERN],
    features: { legacy: WITH_ELICITATION, modern: FEATURES },
    load: async () => (await import('./modern.ts')).modernConnections({ mode: 'auto' }),
  },
  {
    ...SECOND_MAJOR,
    name: 'sdk2-pinned',
    about: `The 2.x SDK pinned to ${FIRST_MODERN}.`,
    era: 'modern',
    versions: [FIRST_MODERN],
    features: { modern: FEATURES },
    load: async () => (await import('./modern.ts')).modernConnections({ mode: { pin: FIRST_MODERN } }),
  },
];
