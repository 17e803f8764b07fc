import exec from 'k6/execution';
import { isUnanswered, OK, RATE_LIMITED, SESSION_LOST } from '../../core/outcome.ts';
import { type Era, HEADER } from '../../core/protocol.ts';
import type { Session } from '../../core/requests.ts';
import type { Sent } from './http.ts';
import { end, noteFailure, respectLimit } from './sessions.ts';
import { OVERTIME_MS, settings } from './settings.ts';
import type { Reading, Step } from './step.ts';
import { counter, metrics, sample, samplesSuccess } from './tally.ts';

/** An opening, a list and a call. On a slow server the run ends before any journey does, so this much counts as one. */
const ENOUGH_REQUESTS = 4;

let deadline: number | undefined;

function endOfRun(): number {
  deadline ??= settings.journeys ? Infinity : exec.scenario.startTime + settings.seconds * 1000 + OVERTIME_MS;
  return deadline;
}

/** One client's conversation, from its first request to the end of its session. */
export class Conversation {
  readonly sent: Sent[] = [];
  session: Session | undefined;
  /** The first request that failed. */
  failure: Reading | undefined;
  /** The position of the first request whose session was not known. */
  lostAt: number | undefined;
  /** It was cut short by a 429 or by the end of the run when it had hardly begun. */
  isUnfinished = false;
  #isOver = false;
  readonly #isTimed: boolean;

  /** A conversation that holds a stream open is kept out of the latencies. */
  constructor({ isTimed = true } = {}) {
    this.#isTimed = isTimed;
  }

  /** Sends a step and counts its outcome. After a 429 or a lost connection, it sends nothing more. */
  take(step: Step): Reading | undefined {
    if (this.#isOver) return undefined;
    if (this.#isTimed && this.sent.length > 0 && Date.now() > endOfRun()) {
      this.#isOver = true;
      this.isUnfinished = this.sent.length < ENOUGH_REQUESTS;
      return undefined;
    }
    const sent = step.send(this.session?.id);
    return this.add(sent, step.read(sent));
  }

  add(sent: Sent, reading: Reading): Reading {
    this.sent.push(sent);
    reading.count();
    if (reading.outcome === OK) {
      metrics.failed.add(false);
      if (this.#isTimed) metrics.latency.add(sent.response.timings.duration);
    } else if (reading.outcome === RATE_LIMITED) {
      respectLimit(sent.response);
      this.isUnfinished = this.#isOver = true;
    } else this.#fail(reading);
    return reading;
  }

  #fail(reading: Reading): void {
    metrics.failed.add(true);
    this.failure ??= reading;
    this.#isOver = isUnanswered(reading.outcome);
    if (reading.outcome === SESSION_LOST) this.lostAt ??= this.sent.length - 1;
    noteFailure();
  }

  /** The session id that came with the newest reply. */
  issued(): string | undefined {
    return this.sent[this.sent.length - 1]?.response.headers[HEADER.session];
  }

  close(label: string): void {
    if (this.session?.id !== undefined) end(this.session, this.sent);
    const reading = this.failure;
    if (reading === undefined && this.#isTimed && !samplesSuccess()) return;
    sample(reading ? `${label} ${reading.decoded.method} ${reading.outcome}` : label, this.sent);
  }
}

export function countSession(
  { session, lostAt, isUnfinished }: Conversation,
  instance: string | undefined,
  openedAt: number,
): void {
  if (session?.id === undefined || (isUnfinished && lostAt === undefined)) return;
  const lostAtHop = lostAt && lostAt - openedAt;
  const name = `session${instance ? ` on ${instance}` : ''}: ${lostAtHop ? `lost at hop ${lostAtHop}` : 'kept'}`;
  counter(name, lostAtHop === undefined, { of: 'session', instance, lostAtHop })();
}

export function countJourney(
  { failure, isUnfinished }: Conversation,
  client: Era,
  version?: string,
  roundTrips?: number,
): void {
  const ok = failure === undefined;
  if (ok && isUnfinished) return;
  if (ok) metrics.journeys.add(1);
  const name = `${client} client: ${ok ? 'worked' : 'failed'}${version ? ` on ${version}` : ''}${roundTrips ? `, first result in ${roundTrips} round trips` : ''}`;
  counter(name, ok, { of: 'journey', client, ok, version, roundTrips })();
}
