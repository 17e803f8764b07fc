import { stripVTControlCharacters } from 'node:util';
import { type Capture, readCapture } from '../core/capture/read.ts';
import { explain } from '../core/explain/explain.ts';
import type { Explanation } from '../core/results/explain.ts';
import { withModernProbes } from '../report/views/explain.ts';

export interface ExplainOptions {
  /** Every version that the client supports. It also declares the capture whole. */
  clientVersions?: readonly string[] | undefined;
  /** Every version that the server supports. */
  serverVersions?: readonly string[] | undefined;
}

/** Reads, redacts and judges the text of a capture, for the command and the API alike. */
export function explainText(
  text: string,
  { clientVersions, serverVersions }: ExplainOptions,
): { capture: Capture; explanation: Explanation } {
  const capture = readCapture(text.includes('\x1b') ? stripVTControlCharacters(text) : text);
  // Someone who names the client's versions is asking whether it should have gone on.
  const known = { clientVersions, serverVersions, finished: clientVersions !== undefined };
  return { capture, explanation: withModernProbes(explain(capture, known)) };
}
