// Lets `npm start` and `npm test` work on a fresh clone. It may import nothing that needs installing.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modifiedAt('node_modules/.package-lock.json') < modifiedAt('package-lock.json')) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}
await import('./build.mjs');
