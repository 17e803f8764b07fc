import { execSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { packagePath } from '../system/paths.ts';

/** The script of a peer tool, installed on first use. */
export function peer(name: 'conformance' | 'mcp-inspector'): string {
  const link = packagePath(`bench/peers/node_modules/.bin/${name}`);
  if (!existsSync(link))
    execSync('npm ci --ignore-scripts', { cwd: packagePath('bench/peers'), stdio: ['ignore', 2, 2] });
  return realpathSync(link);
}
