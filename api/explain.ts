import { versionList } from '../cli/version-list.ts';
import { CouldNotTell } from '../core/errors.ts';
import type { Explanation } from '../core/results/explain.ts';
import { type ExplainOptions, explainText } from '../lab/explain.ts';
import { doubtOf } from '../report/views/explain.ts';

export type { ExplainOptions };

/**
 * Judges the text of a capture: HAR, curl commands with their output, a log, or an error. It throws `CouldNotTell`
 * where the capture has no finding only because it shows too little.
 */
export function explain(capture: string, options: ExplainOptions = {}): Explanation {
  for (const name of ['clientVersions', 'serverVersions'] as const) {
    if (options[name] !== undefined) versionList(name)(options[name].join());
  }
  const { explanation } = explainText(capture, options);
  const doubt = doubtOf(explanation);
  if (doubt !== undefined && explanation.findings.every(({ level }) => level === 'advice'))
    throw new CouldNotTell(doubt);
  return explanation;
}
