import type { Run } from '../../core/results/run.ts';
import { hasStaleEntry } from '../accept.ts';
import { acceptedBlocks, count, findingBlocks } from '../blocks.ts';
import { toHtml } from '../html.ts';
import type { RunData } from '../page/data.ts';
import { runToJunit } from './junit.ts';
import { runToMarkdown } from './markdown.ts';
import { sectionsOf } from './sections.ts';

/** The text formats put these before the matrix. The page's first screen links to them. */
function findingSections(run: Run): RunData['sections'] {
  const { findings, accepted = [] } = run;
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const sections = [
    {
      id: 'findings',
      title: 'Findings',
      summary: `${count(findings.length, 'finding')} that the lab did not expect: ${rules.join(', ')}.`,
      blocks: findingBlocks(findings).slice(1),
      isFaulty: findings.some(({ level }) => level !== 'advice'),
    },
    {
      id: 'accepted',
      title: 'Accepted',
      summary: `${count(accepted.length, 'entry', 'entries')} in the accepted findings${hasStaleEntry(run) ? ', not all of which still match' : ''}.`,
      blocks: acceptedBlocks(accepted).slice(1),
      isFaulty: hasStaleEntry(run),
    },
  ];
  return sections.filter(({ blocks }) => blocks.length > 0);
}

function runToHtml(run: Run): string {
  // The sections carry what the page shows of these.
  const { load, handover, gauntlet, rehearsals, history, accepted, ...matrix } = run;
  const sections = sectionsOf(run).map(({ cases, ...section }) => ({
    ...section,
    isFaulty: cases.some(({ status }) => status === 'failure'),
  }));
  return toHtml({
    run: { ...matrix, findings: [], history: history?.slice(0, 1) },
    sections: [...findingSections(run), ...sections],
  });
}

/** The files that are rendered from results.json, by name. */
export function runFiles(run: Run): Record<string, string> {
  return { 'index.html': runToHtml(run), 'matrix.md': runToMarkdown(run), 'junit.xml': runToJunit(run) };
}

/** A line for each entry of each list, which keeps the file small and its diffs readable. */
export function resultsText(run: Run): string {
  const entries = Object.entries(run).filter(([, value]) => value !== undefined);
  const text = (value: unknown): string =>
    Array.isArray(value) && value.length > 0
      ? `[\n    ${value.map((item) => JSON.stringify(item)).join(',\n    ')}\n  ]`
      : JSON.stringify(value);
  return `{\n${entries.map(([key, value]) => `  "${key}": ${text(value)}`).join(',\n')}\n}\n`;
}
