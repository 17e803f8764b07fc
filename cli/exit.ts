import type { Finding } from '../core/results/finding.ts';

export const EXIT = { ok: 0, faulty: 1, usage: 2, couldNotTell: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export const EXIT_OF_VERDICT = { ok: EXIT.ok, faulty: EXIT.faulty, 'could-not-tell': EXIT.couldNotTell } as const;

export function exitCodeFor(findings: readonly Finding[]): ExitCode {
  return findings.some(({ level }) => level !== 'advice') ? EXIT.faulty : EXIT.ok;
}
