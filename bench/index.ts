import type { Benchmark } from './benchmark.ts';

export const BENCHMARKS: Record<string, () => Promise<{ default: Benchmark }>> = {
  matrix: () => import('./matrix.ts'),
  'large-lab': () => import('./large-lab.ts'),
  tap: () => import('./tap.ts'),
  explain: () => import('./explain.ts'),
  scenario: () => import('./scenario.ts'),
  'era-routing': () => import('./era-routing.ts'),
  probe: () => import('./probe.ts'),
  balancer: () => import('./balancer.ts'),
  rehearse: () => import('./rehearse.ts'),
  page: () => import('./page.ts'),
  diff: () => import('./diff.ts'),
};
