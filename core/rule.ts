import type { Decoded, DecodedTrace } from './decoder.ts';
import type { Revision } from './protocol.ts';
import type { Blame, Level } from './results/finding.ts';

export interface Failure {
  actual: string;
  /** Every exchange that shows the fault, the clearest first. A finding quotes the first few. */
  exchanges: readonly Decoded[];
  /** The offending header or JSON field. */
  field?: string;
  /** These replace the rule's own where the case at hand says more. */
  summary?: string;
  expected?: string;
  fix?: string;
  level?: Level;
  blame?: Blame;
}

export type Verdict = { status: 'pass' } | ({ status: 'fail' } & Failure) | { status: 'untested'; reason: string };

/** A pure function of a decoded trace. It selects exchanges by their content, and passes only on evidence. */
export interface Rule {
  id: string;
  level: Level;
  blame: Blame;
  revisions: readonly Revision[];
  spec: string;
  /** What is wrong when the rule fails, in a sentence. */
  summary: string;
  expected: string;
  fix: string;
  judge(trace: DecodedTrace): Verdict;
}

export const pass: Verdict = { status: 'pass' };

export function fail(failure: Failure): Verdict {
  return { status: 'fail', ...failure };
}

export function untested(reason: string): Verdict {
  return { status: 'untested', reason };
}

/** The commonest rule: each of some exchanges must be free of a fault, which `faultOf` describes. */
export function judgeEach(
  selected: readonly Decoded[],
  whenNone: string,
  faultOf: (decoded: Decoded) => string | undefined,
  field?: string,
): Verdict {
  if (selected.length === 0) return untested(whenNone);
  const faults = new Set<string>();
  const exchanges = selected.filter((decoded) => {
    const fault = faultOf(decoded);
    if (fault !== undefined) faults.add(fault);
    return fault !== undefined;
  });
  return exchanges.length === 0 ? pass : fail({ actual: [...faults].slice(0, 8).join('; '), exchanges, field });
}
