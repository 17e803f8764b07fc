import type { Run } from '../../core/results/run.ts';
import type { Block, Text } from '../blocks.ts';
import type { TestCase } from '../junit.ts';

/** A part of a run besides its matrix, for every format. */
export interface Section {
  id: string;
  title: string;
  /** All that the terminal shows of it without --verbose. */
  summary: Text;
  /** Something in it fails the run. */
  isFaulty: boolean;
  blocks: Block[];
  cases: TestCase[];
}

const SECTIONS: ((run: Run) => Section | undefined)[] = [];

export function sectionsOf(run: Run): Section[] {
  return SECTIONS.flatMap((section) => section(run) ?? []);
}
