/** One measured figure. With a target, the run says whether it was met. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
}

export interface BenchContext {
  /** An empty folder, removed afterwards. */
  scratch: string;
  signal: AbortSignal;
}

/** Measures the lab, and any peer, side by side in one run. It throws when what it timed did not really work. */
export type Benchmark = (context: BenchContext) => Promise<Figure[]>;
