import { BUILDS, type BuildName } from './builds.ts';
import type { Serving } from './serving.ts';
import { settings } from './settings.ts';

// Each build loads only its own SDK.
const LOAD: Record<BuildName, () => Promise<Serving>> = {
  'legacy-2024-11-05': async () => (await import('./legacy/2024-11-05.ts')).withSessions,
  'legacy-2025-03-26': async () => (await import('./legacy/2025-03-26.ts')).withSessions,
  'legacy-2025-06-18': async () => (await import('./legacy/2025-06-18.ts')).withSessions,
  'legacy-2025-11-25': async () => (await import('./legacy/2025-11-25.ts')).withSessions,
  'legacy-stateless': async () => (await import('./legacy/2025-03-26.ts')).stateless,
  'http-sse': async () => (await import('./legacy/2024-11-05.ts')).httpSse,
  dual: async () => (await import('./modern/serving.ts')).dual,
  'dual-sessions': async () => (await import('./modern/serving.ts')).dualSessions,
  modern: async () => (await import('./modern/serving.ts')).modern,
  'half-migrated': async () => (await import('./modern/serving.ts')).halfMigrated,
};

const [name, ...flags] = process.argv.slice(2);
const build = BUILDS.find((candidate) => candidate.name === name);
const overStdio = flags.join() === '--stdio';

if (!build || (flags.length > 0 && !(overStdio && build.stdio))) {
  const forms = BUILDS.map((each) => `  ${each.name}${each.stdio ? ' [--stdio]' : ''}`);
  console.error(['Usage: node server.js BUILD, where BUILD is one of:', ...forms].join('\n'));
  process.exit(2);
}

// A container's first process gets no default action for these signals.
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => process.exit(0));

const serving = await LOAD[build.name]();
if (overStdio) await serving.stdio?.();
else {
  if (settings.exitWithStdin) process.stdin.on('close', () => process.exit(0)).resume();
  serving.http();
}
