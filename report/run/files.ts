import type { Run } from '../../core/results/run.ts';
import { runToJunit } from './junit.ts';
import { runToMarkdown } from './markdown.ts';

/** The files that are rendered from results.json, by name. */
export function runFiles(run: Run): Record<string, string> {
  return { 'matrix.md': runToMarkdown(run), 'junit.xml': runToJunit(run) };
}
