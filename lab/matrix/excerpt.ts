import type { Decoded, DecodedTrace } from '../../core/decoder.ts';
import { clip, evidenceOf } from '../../core/evidence.ts';
import type { HeaderLine } from '../../core/exchange.ts';
import type { Step } from '../../core/results/run.ts';
import { answerOf, labelOf } from '../../core/words.ts';
import { culpritOf } from './reading.ts';

const MOST_STEPS = 5;
const MOST_BODY_CHARACTERS = 160;
const MOST_CULPRIT_CHARACTERS = 1000;

const telling = (lines: HeaderLine[]): HeaderLine[] => lines.filter(([name]) => /^mcp-/i.test(name));

function stepOf(decoded: Decoded, failed: boolean): Step {
  const evidence = evidenceOf(decoded);
  const brief = <Part extends { headers: HeaderLine[]; body: string }>(part: Part): Part => ({
    ...part,
    headers: failed ? part.headers : telling(part.headers),
    body: clip(part.body, failed ? MOST_CULPRIT_CHARACTERS : MOST_BODY_CHARACTERS),
  });
  return {
    ...evidence,
    request: brief(evidence.request),
    reply: evidence.reply && brief(evidence.reply),
    label: labelOf(decoded),
    answer: answerOf(decoded),
    failed: failed || undefined,
  };
}

/** The few exchanges that tell one journey: its opening, its first call, and where it went wrong. */
export function excerptOf(trace: DecodedTrace, wentWrong: boolean): Step[] {
  const requests = trace.filter(({ sent, sseEndpoint }) => sent[0]?.id !== undefined || sseEndpoint !== undefined);
  const culprit = wentWrong ? (culpritOf(trace) ?? requests.at(-1)) : undefined;
  const firstCall = requests.findIndex(({ method }) => method === 'tools/call');
  const opening = requests.slice(0, firstCall < 0 ? MOST_STEPS : Math.min(firstCall + 1, MOST_STEPS));
  return trace
    .filter((decoded) => decoded === culprit || opening.includes(decoded))
    .map((decoded) => stepOf(decoded, decoded === culprit));
}
