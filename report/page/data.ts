import type { Run } from '../../core/results/run.ts';
import type { View } from '../blocks.ts';
import type { Section } from '../run/sections.ts';

export interface RunData {
  run: Run;
  sections: (Omit<Section, 'cases'> & { isFaulty: boolean })[];
}

/** What a page carries, as JSON, for its script to draw. */
export type PageData = RunData | { view: View };
