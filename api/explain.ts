import { readCapture } from '../core/capture/read.ts';
import { CouldNotTell } from '../core/errors.ts';
import { explain as explainCapture } from '../core/explain/explain.ts';
import type { Explanation } from '../core/results/explain.ts';
import { doubtOf } from '../report/views/explain.ts';

export interface ExplainOptions {
  /** The versions that each side supports, where the capture does not show them. */
  clientVersions?: readonly string[];
  serverVersions?: readonly string[];
}

/**
 * Judges the text of a capture: HAR, curl commands with their output, a log, or an error. It throws `CouldNotTell`
 * where the capture has no finding only because it shows too little.
 */
export function explain(capture: string, options: ExplainOptions = {}): Explanation {
  const explanation = explainCapture(readCapture(capture), options);
  const doubt = doubtOf(explanation);
  if (doubt !== undefined && explanation.findings.length === 0) throw new CouldNotTell(doubt);
  return explanation;
}
