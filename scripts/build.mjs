// Bundles the project's own code into a flat dist/. Dependencies stay as npm installed them, so the SDKs are unpatched.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

const programs = {
  'mcp-lab': 'cli/main.ts',
  server: 'servers/main.ts',
};

export function bundle(entryPoints) {
  return build({
    entryPoints,
    outdir: 'dist',
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    logLevel: 'warning',
  });
}

rmSync('dist', { recursive: true, force: true });
await bundle(programs);
