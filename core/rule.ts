import type { Decoded, DecodedTrace } from './decoder.ts';
import type { Revision } from './protocol.ts';
import type { Blame, Level } from './results/finding.ts';

export interface Failure {
  /** As a function, it is given those of the exchanges that no earlier finding has explained. */
  actual: string | ((exchanges: readonly Decoded[]) => string);
  /** Every exchange that shows the fault, the clearest first. A finding quotes the first few. */
  exchanges: readonly Decoded[];
  /**
   * The exchanges whose replies this fault accounts for, so that no later rule reports them again. By default a
   * violation or hazard explains its own exchanges, and advice explains none.
   */
  explains?: readonly Decoded[];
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

const MOST_FAULTS_NAMED = 8;

/** The commonest rule: each of some exchanges must be free of a fault, which `faultOf` describes. */
export function judgeEach(
  selected: readonly Decoded[],
  whenNone: string,
  faultOf: (decoded: Decoded) => string | undefined,
  field?: string,
): Verdict {
  if (selected.length === 0) return untested(whenNone);
  const exchanges = selected.filter((decoded) => faultOf(decoded) !== undefined);
  const actual = (shown: readonly Decoded[]): string =>
    [...new Set(shown.map(faultOf))].slice(0, MOST_FAULTS_NAMED).join('; ');
  return exchanges.length === 0 ? pass : fail({ actual, exchanges, field });
}

/** For a fault that leaves the rest of a reply to be judged, such as one missing header. */
export function explainingNothing(verdict: Verdict): Verdict {
  return verdict.status === 'fail' ? { ...verdict, explains: [] } : verdict;
}
