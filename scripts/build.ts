// Bundles the project's own code into a flat dist/. Dependencies stay as npm installed them, so the SDKs are unpatched.
import { readdirSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';

const programs = {
  'mcp-lab': 'cli/main.ts',
  api: 'api/index.ts',
  server: 'servers/main.ts',
};

// Importing a built-in as an ES module runs all its lazy getters. For node:http that loads a whole HTTP library that
// nothing here uses, at a tenth of a probe's time and memory.
const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  setup(builder) {
    builder.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    builder.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};

// dist/ is not emptied first, because another run may be using it.
await build({
  entryPoints: programs,
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  plugins: [lazyBuiltins],
  platform: 'node',
  format: 'esm',
  // The image's Node, which is older than the one that package.json asks for.
  target: 'node24',
  logLevel: 'warning',
});

// Each k6 scenario becomes one file that imports only k6, which is what an installed package and the k6 operator need.
await build({
  entryPoints: readdirSync('scenarios')
    .filter((name) => name.endsWith('.ts'))
    .map((name) => `scenarios/${name}`),
  outdir: 'dist/scenarios',
  bundle: true,
  external: ['k6', 'k6/*'],
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
});

// The report's script and styles, which every page carries inline.
await build({
  entryPoints: { page: 'report/page/main.tsx', 'page-styles': 'report/page/styles/index.css' },
  outdir: 'dist',
  bundle: true,
  minify: true,
  loader: { '.woff2': 'dataurl' },
  target: ['chrome112', 'firefox121', 'safari17'],
  logLevel: 'warning',
});
