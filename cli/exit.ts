import type { Finding } from '../core/results/finding.ts';

export const EXIT = { ok: 0, faulty: 1, usage: 2, couldNotTell: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export function exitCodeFor(findings: readonly Finding[]): ExitCode {
  return findings.some(({ level }) => level !== 'advice') ? EXIT.faulty : EXIT.ok;
}
