import { decodeExchange } from '../decode.ts';
import type { Decoded } from '../decoder.ts';
import type { Exchange } from '../exchange.ts';
import { judge } from '../judge.ts';
import type { Explanation } from '../results/explain.ts';
import type { Finding } from '../results/finding.ts';
import { explain } from './explain.ts';

export const MOST_IN_WINDOW = 500;
const MOST_CHARACTERS = 32 * 2 ** 20;
const MOST_CARRIED = 100;

/** What later requests are judged against. A handshake with no session could be taken for another client's. */
function isContext({ method, sessionIssued, sessionSent, exchange }: Decoded): boolean {
  const isOpening = method === 'initialize' || method === 'notifications/initialized';
  return isOpening && (sessionIssued ?? sessionSent ?? exchange.conversation) !== undefined;
}

/** Judges a recording of any length in bounded memory: a window at a time, each as a capture that began late. */
export class LiveJudge {
  #window: Decoded[] = [];
  #characters = 0;
  #count = 0;
  readonly #reported = new Set<string>();
  /** The findings of the windows that have been dropped. */
  readonly #earlier = new Map<string, Finding>();

  add(redacted: Exchange): Decoded {
    const decoded = decodeExchange(redacted, this.#count++);
    this.#window.push(decoded);
    this.#characters += redacted.request.body.length + (redacted.reply?.body.length ?? 0);
    return decoded;
  }

  /** The findings of rules that had not failed before. `open` are the exchanges still under way. */
  newFindings(open: readonly Exchange[]): Finding[] {
    const trace = [...this.#window, ...open.map((exchange) => decodeExchange(exchange))]
      .sort((one, other) => one.exchange.startedAt - other.exchange.startedAt)
      .map((decoded, index) => ({ ...decoded, index }));
    const { findings } = judge(trace);
    if (this.#window.length >= MOST_IN_WINDOW || this.#characters >= MOST_CHARACTERS) {
      for (const finding of findings) if (!this.#earlier.has(finding.rule)) this.#earlier.set(finding.rule, finding);
      this.#window = this.#window.filter(isContext).slice(-MOST_CARRIED);
      this.#characters = 0;
    }
    const fresh = findings.filter(({ rule }) => !this.#reported.has(rule));
    for (const { rule } of fresh) this.#reported.add(rule);
    return fresh;
  }

  /** The conversations of the last window, with the findings of them all. */
  explanation(): Explanation {
    const trace = this.#window.map(({ exchange }) => exchange).sort((one, other) => one.startedAt - other.startedAt);
    const last = explain({ source: 'har', trace, ignored: 0, isOneServer: true });
    const isNew = (rule: string): boolean => !this.#earlier.has(rule);
    return {
      ...last,
      exchanges: this.#count,
      findings: [...this.#earlier.values(), ...last.findings.filter(({ rule }) => isNew(rule))],
      untested: last.untested.filter(({ rule }) => isNew(rule)),
      passed: last.passed.filter(isNew),
    };
  }
}
