import type { Run } from '../../core/results/run.ts';
import { toHtml } from '../html.ts';
import { runToJunit } from './junit.ts';
import { runToMarkdown } from './markdown.ts';
import { sectionsOf } from './sections.ts';

function runToHtml(run: Run): string {
  const { load, handover, gauntlet, rehearsals, history, ...matrix } = run;
  const sections = sectionsOf(run).map(({ cases, ...section }) => section);
  return toHtml({ run: { ...matrix, history: history?.slice(0, 1) }, sections });
}

/** The files that are rendered from results.json, by name. */
export function runFiles(run: Run): Record<string, string> {
  return { 'index.html': runToHtml(run), 'matrix.md': runToMarkdown(run), 'junit.xml': runToJunit(run) };
}
