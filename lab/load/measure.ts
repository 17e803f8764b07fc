import type { Redactor } from '../../core/capture/redact.ts';
import { decodeExchange } from '../../core/decode.ts';
import { CouldNotTell } from '../../core/errors.ts';
import type { Exchange, Trace } from '../../core/exchange.ts';
import { isUnanswered, OK, RATE_LIMITED, TOOL_ERROR, UNAUTHORIZED } from '../../core/outcome.ts';
import { ERROR } from '../../core/protocol.ts';
import type { Measurement } from '../../core/results/load.ts';
import { DEFAULT_VUS } from '../../core/scenarios.ts';
import type { ToolCall } from '../../core/target.ts';
import { isOverloaded } from '../../system/overload.ts';
import { factsOf, figuresOf, total } from './figures.ts';
import { describeFailures, judgeSample } from './findings.ts';
import { type K6Job, type K6Run, runK6 } from './k6.ts';
import { hearChange } from './notifications.ts';

export interface Job extends K6Job {
  /** What the results call the target. */
  name: string;
  redactor: Redactor;
  /** It is known that no balancer stands in front. */
  isDirect?: boolean;
  /** For `state`: a tool that changes a list. The default is the target's call. */
  change?: ToolCall | undefined;
}

export type Outcome =
  { measurement: Measurement; passed: string[]; trace: Trace } | { skipped: string; isInapplicable?: boolean };

const MISTAKEN_CALL = [TOOL_ERROR, `error ${ERROR.invalidParams}`, `error ${ERROR.methodNotFound}`];

const isForbiddenCall = (exchange: Exchange): boolean =>
  exchange.reply?.status === 403 && decodeExchange(exchange).method === 'tools/call';

/** Why the counts say nothing about the target, if they do not. */
function whyUntold(run: K6Run, figures: ReturnType<typeof figuresOf>): string | undefined {
  const requests = factsOf(run, 'request').filter(({ outcome }) => outcome !== RATE_LIMITED);
  const kinds = Object.keys(figures.failures);
  const calls = requests.filter(({ method }) => method === 'tools/call');
  if (kinds.includes(UNAUTHORIZED))
    return 'The endpoint answered 401 under load. Pass credentials that outlast the run, with --bearer-env or -H.';
  if (kinds.length === 0 && total(factsOf(run, 'journey')) === 0) {
    return figures.rateLimited > 0
      ? 'Every journey was cut short by a 429. Try a lower --rate.'
      : 'No journey ended. Try a longer --duration.';
  }
  if (requests.every(({ outcome }) => isUnanswered(outcome))) return `k6 got no reply: ${describeFailures(figures)}.`;
  if (calls.length > 0 && calls.every(({ outcome }) => MISTAKEN_CALL.includes(outcome)))
    return 'Every call of the named tool failed. Check its name and arguments.';
  if (calls.length > 0 && calls.every(({ outcome }) => outcome !== OK) && run.samples.flat().some(isForbiddenCall))
    return 'The endpoint answered 403 to the named tool. Pass credentials that may call it, with --bearer-env or -H.';
  const isStarved = kinds.join() === 'timeout' && isOverloaded();
  return isStarved
    ? `${describeFailures(figures)}, but this machine was overloaded. Run again, or raise --timeout.`
    : undefined;
}

function notesOn({ scenario, target, calls }: Job, run: K6Run, figures: ReturnType<typeof figuresOf>): string[] {
  const unended = total(factsOf(run, 'unended'));
  const notes: [applies: unknown, note: string][] = [
    [
      figures.headers?.some(({ basis, header }) => basis === 'inferred' && !header.startsWith('_meta')),
      'Where the server does not say what arrived, it is inferred: a header is intact when the server accepted it and refuses a wrong one.',
    ],
    [scenario === 'headers' && !calls && !target.call, 'No tool was named, so no Mcp-Param-* header was sent.'],
    [
      scenario === 'affinity' && !figures.sessions,
      'The server issued no session ids, so there was no affinity to lose.',
    ],
    [
      figures.rateLimited > 0,
      `${figures.rateLimited} requests were answered with 429. They count neither way, and each VU then waited as asked.`,
    ],
    [unended > 0, `The server did not confirm the end of ${unended} sessions.`],
    [run.inapplicable, `requestState was not tested. ${run.inapplicable}`],
  ];
  return notes.filter(([applies]) => applies).map(([, note]) => note);
}

function sampleOf({ samples }: K6Run, url: string): Trace {
  return samples.flatMap((exchanges, at) =>
    exchanges.map((exchange) => ({
      ...exchange,
      request: { ...exchange.request, url },
      conversation: `sample-${at + 1}`,
    })),
  );
}

async function measureUnredacted(job: Job): Promise<Outcome> {
  const { scenario, target, redactor, isDirect = false, change = target.call } = job;
  const run = await runK6(job);
  const mayHear = scenario === 'state' && change !== undefined;
  const heard = mayHear ? await hearChange(target, change, job.signal) : { rows: [], trace: [], notes: [] };
  if (run.inapplicable !== undefined && heard.rows.length === 0)
    return { skipped: [run.inapplicable, ...heard.notes].join(' '), isInapplicable: true };

  const isFlatOut = job.rate === 'max' || job.journeys !== undefined;
  const figures = figuresOf(run, { isFlatOut, vus: job.vus ?? DEFAULT_VUS });
  const untold = run.inapplicable === undefined ? whyUntold(run, figures) : undefined;
  if (untold !== undefined) throw new CouldNotTell(untold);

  const exchanges = [...sampleOf(run, target.url), ...heard.trace].toSorted(
    (one, other) => one.startedAt - other.startedAt,
  );
  const trace = redactor.trace(exchanges);
  const { findings, untested, passed } = judgeSample(trace, figures, isDirect);
  const isSound = figures.thresholds.every(({ held }) => held) && findings.every(({ level }) => level === 'advice');
  const measurement: Measurement = {
    scenario,
    target: job.name,
    role: isDirect ? 'direct' : 'subject',
    passed: isSound,
    asExpected: isSound,
    ...figures,
    state: scenario === 'state' ? [...(figures.state ?? []), ...heard.rows] : undefined,
    notes: [...notesOn(job, run, figures), ...heard.notes],
    findings,
    untested,
  };
  return { measurement, passed, trace };
}

/** Runs one scenario against one target, and judges it. It throws CouldNotTell where the figures would mislead. */
export async function measure(job: Job): Promise<Outcome> {
  try {
    return await measureUnredacted(job);
  } catch (error) {
    throw error instanceof CouldNotTell ? new CouldNotTell(job.redactor.text(error.message)) : error;
  }
}
