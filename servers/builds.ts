// What each build is. It loads no SDK, so the lab can read it cheaply.

type Feature = 'progress' | 'elicitation' | 'list-changed' | 'header-param' | 'prompt' | 'resource';

export interface Build {
  name: string;
  about: string;
  era: 'legacy' | 'dual' | 'modern';
  /** The published revisions that it speaks, oldest first. */
  versions: readonly string[];
  transport: 'streamable-http' | 'http-sse';
  /** Its legacy lane keeps sessions in memory. */
  sessions: boolean;
  /** What works over HTTP on each lane that it has. */
  features: { legacy?: readonly Feature[]; modern?: readonly Feature[] };
  sdk: { package: string; version: string };
  /** It also runs with `--stdio`. */
  stdio: boolean;
  /** Faulty on purpose. */
  specimen?: boolean;
}

const LEGACY_VERSIONS = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'];
const MODERN_VERSION = '2026-07-28';

const STATELESS: Feature[] = ['progress', 'prompt', 'resource'];
const WITH_SESSIONS: Feature[] = [...STATELESS, 'list-changed'];
const WITH_ELICITATION: Feature[] = [...WITH_SESSIONS, 'elicitation'];
const MODERN: Feature[] = [...WITH_ELICITATION, 'header-param'];

function legacy(revision: string, release: string, features: Feature[]): Omit<Build, 'name'> {
  return {
    about: `Legacy only, with sessions, up to ${revision}.`,
    era: 'legacy',
    versions: LEGACY_VERSIONS.filter((version) => version <= revision),
    transport: 'streamable-http',
    sessions: true,
    features: { legacy: features },
    sdk: { package: '@modelcontextprotocol/sdk', version: release },
    stdio: true,
  };
}

const dual: Omit<Build, 'name'> = {
  about: 'Dual-era as the SDK ships it: the legacy lane is stateless.',
  era: 'dual',
  versions: [...LEGACY_VERSIONS, MODERN_VERSION],
  transport: 'streamable-http',
  sessions: false,
  features: { legacy: STATELESS, modern: MODERN },
  sdk: { package: '@modelcontextprotocol/server', version: '2.6.0' },
  stdio: true,
};

const DECLARED = [
  { name: 'legacy-2024-11-05', ...legacy('2024-11-05', '1.10.2', WITH_SESSIONS) },
  { name: 'legacy-2025-03-26', ...legacy('2025-03-26', '1.12.3', WITH_SESSIONS) },
  { name: 'legacy-2025-06-18', ...legacy('2025-06-18', '1.24.0', WITH_ELICITATION) },
  { name: 'legacy-2025-11-25', ...legacy('2025-11-25', '1.32.3', WITH_ELICITATION) },
  {
    name: 'legacy-stateless',
    ...legacy('2025-03-26', '1.12.3', STATELESS),
    about: 'Legacy only, without sessions, on a release that ignores the version header.',
    sessions: false,
    stdio: false,
  },
  {
    name: 'http-sse',
    ...legacy('2024-11-05', '1.10.2', WITH_SESSIONS),
    about: 'Legacy only, on the deprecated HTTP+SSE transport.',
    transport: 'http-sse',
    stdio: false,
  },
  { name: 'dual', ...dual },
  {
    name: 'dual-sessions',
    ...dual,
    about: 'Dual-era, with sessions on the legacy lane.',
    sessions: true,
    features: { legacy: WITH_ELICITATION, modern: MODERN },
    stdio: false,
  },
  {
    name: 'modern',
    ...dual,
    about: 'Modern only: it rejects the handshake.',
    era: 'modern',
    versions: [MODERN_VERSION],
    features: { modern: MODERN },
  },
  {
    name: 'half-migrated',
    ...dual,
    about: 'Discovery is right, but modern lists lack resultType and the cache hints.',
    stdio: false,
    specimen: true,
  },
] as const satisfies readonly Build[];

export type BuildName = (typeof DECLARED)[number]['name'];
export const BUILDS: readonly (Build & { name: BuildName })[] = DECLARED;
