import type { Benchmark } from './benchmark.ts';

export const BENCHMARKS: Record<string, () => Promise<{ default: Benchmark }>> = {
  scenario: () => import('./scenario.ts'),
  'era-routing': () => import('./era-routing.ts'),
  page: () => import('./page.ts'),
};
