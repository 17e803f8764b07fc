import { isInstalled, TOOLS } from './tools.ts';

export default async function setup() {
  await import('../../scripts/build.ts');
  return () => {
    const missing = process.env.CI ? [] : TOOLS.filter((tool) => !isInstalled(tool));
    for (const tool of missing) console.log(`Left out: the suites that need ${tool}, which is not available here.`);
  };
}
