// Lets `npm start` and `npm test` work on a fresh clone. It imports nothing that needs installing, and is
// JavaScript so that a Node too old to run the rest can still say so.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

if (Number.parseInt(process.versions.node, 10) < 24) {
  console.error(`mcp-lab needs Node 26, and this is Node ${process.versions.node}.`);
  process.exit(3);
}

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modifiedAt('node_modules/.package-lock.json') < modifiedAt('package-lock.json')) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}
await import('./build.ts');
