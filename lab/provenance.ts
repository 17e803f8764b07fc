import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Run } from '../core/results/run.ts';
import manifest from '../package.json' with { type: 'json' };
import type { Lab } from './lab.ts';

const SDK = /^(sdk-|@modelcontextprotocol\/)/;

/** As installed, which a nightly run on the newest releases makes differ from package.json. */
function installedVersion(name: string): string {
  for (const folder of createRequire(import.meta.url).resolve.paths(name) ?? []) {
    try {
      return JSON.parse(readFileSync(join(folder, name, 'package.json'), 'utf8')).version;
    } catch {
      // It is in a folder further up.
    }
  }
  return 'not installed';
}

export function versionsOf({ servers, clients }: Lab): Run['provenance']['versions'] {
  const builtin = Object.keys(manifest.dependencies).filter((name) => SDK.test(name));
  const own = [...servers.values(), ...clients].flatMap(({ name, sdk }) => (sdk ? [[name, sdk]] : []));
  return {
    'mcp-lab': manifest.version,
    node: process.versions.node,
    ...Object.fromEntries([...builtin.map((name) => [name, installedVersion(name)]), ...own]),
  };
}

/** A container has no git, so CI's own variable comes first. */
export function commitOf({ folder }: Lab): string | undefined {
  const commit = process.env.GITHUB_SHA || spawnSync('git', ['rev-parse', 'HEAD'], { cwd: folder }).stdout?.toString();
  return commit?.trim().match(/^[\da-f]{7,12}/)?.[0];
}
