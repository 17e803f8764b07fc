import type { Benchmark } from './benchmark.ts';

export const BENCHMARKS: Record<string, () => Promise<{ default: Benchmark }>> = {};
