import { spawnSync } from 'node:child_process';
import { findProgram } from '../../system/programs.ts';

const CHECKS = {
  docker: () => spawnSync('docker', ['compose', 'ls'], { timeout: 20_000 }).status === 0,
  haproxy: () => findProgram('haproxy') !== undefined,
  nginx: () => findProgram('nginx') !== undefined,
  k6: () => findProgram('k6') !== undefined,
  chromium: () => findProgram('chromium') !== undefined,
  actionlint: () => findProgram('actionlint') !== undefined,
  python3: () => findProgram('python3') !== undefined,
  curl: () => findProgram('curl') !== undefined,
  go: () => findProgram('go') !== undefined,
};

export type Tool = keyof typeof CHECKS;
export const TOOLS = Object.keys(CHECKS) as Tool[];

export const isInstalled = (tool: Tool) => CHECKS[tool]();

/** For `describe.skipIf(lacks('k6'))`. In CI nothing is skipped, so a missing tool fails its tests. */
export const lacks = (...tools: Tool[]) => !process.env.CI && !tools.every(isInstalled);
