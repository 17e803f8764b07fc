import { toHar } from '../../core/capture/har.ts';
import type { Trace } from '../../core/exchange.ts';
import type { Judgement } from '../../core/judge.ts';
import type { Finding, Untested } from '../../core/results/finding.ts';
import type { Step } from '../../core/results/run.ts';

const MOST_EVIDENCE = 2;

/** Gathers what the probes and cells of one run find. */
export class Ledger {
  readonly observed: Finding[] = [];
  readonly journeys: Step[][] = [];
  /** Why some part of the run could not be judged. */
  readonly obstacles = new Set<string>();
  readonly #counted = new Map<string, Finding>();
  readonly #judged = new Set<string>();
  readonly #untested = new Map<string, Untested>();
  readonly #save: (name: string, text: string) => void;

  constructor(save: (name: string, text: string) => void) {
    this.#save = save;
  }

  /** Gives the findings' positions in `observed`. Those that count against the run are listed once per source. */
  record(
    { findings, untested, passed }: Judgement,
    sourceOf: (finding: Finding) => string,
    counts: (finding: Finding) => boolean,
  ): number[] {
    for (const rule of [...passed, ...findings.map(({ rule }) => rule)]) this.#judged.add(rule);
    for (const entry of untested) if (!this.#untested.has(entry.rule)) this.#untested.set(entry.rule, entry);
    return findings.map((whole) => {
      const finding = { ...whole, where: sourceOf(whole), evidence: whole.evidence.slice(0, MOST_EVIDENCE) };
      const key = `${finding.where} ${finding.rule} ${finding.level}`;
      if (counts(finding) && !this.#counted.has(key)) this.#counted.set(key, finding);
      return this.observed.push(finding) - 1;
    });
  }

  saveTrace(name: string, trace: Trace): string {
    const path = `traces/${name}.har`;
    this.#save(path, toHar(trace));
    return path;
  }

  get findings(): Finding[] {
    return [...this.#counted.values()];
  }

  /** The rules that nothing in the run gave evidence for. */
  get untested(): Untested[] {
    return [...this.#untested.values()].filter(({ rule }) => !this.#judged.has(rule));
  }
}
