import type { Decoded } from '../../core/decoder.ts';
import { clip } from '../../core/evidence.ts';
import { LAB_HEADER } from '../../core/exchange.ts';
import { OK, outcomeOf, RATE_LIMITED } from '../../core/outcome.ts';
import type { Draft } from '../../core/requests.ts';
import { decode, paramsFor, type Sent, transmit } from './http.ts';
import type { HeaderFate } from './records.ts';
import { counter } from './tally.ts';

const MOST_REMEMBERED = 32;

export interface Reading {
  /** Of the first reply that read like this one. */
  decoded: Decoded;
  outcome: string;
  instance: string | undefined;
  count(): void;
}

export interface StepOptions {
  /** For a request to which some refusal is the right answer. */
  outcomeOf?: (decoded: Decoded) => string;
  fatesOf?: ((decoded: Decoded, outcome: string) => HeaderFate[]) | undefined;
  timeoutMs?: number;
}

const isAltered = ({ fate }: HeaderFate): boolean => fate !== 'intact' && fate !== 'unknown';

/**
 * A request that is built once and sent many times. k6's JavaScript is slow, so each distinct reply is decoded once
 * too: a reply that equals an earlier one, but for the session id, has that one's reading.
 */
export class Step {
  readonly #draft: Draft;
  readonly #options: StepOptions;
  readonly #params: ReturnType<typeof paramsFor>;
  readonly #readings = new Map<string, Reading>();

  constructor(draft: Draft, options: StepOptions = {}) {
    this.#draft = draft;
    this.#options = options;
    this.#params = paramsFor(draft, options.timeoutMs);
  }

  /** A step is sent either always with a session id or never. */
  send(session?: string): Sent {
    return transmit(this.#draft, this.#params, session);
  }

  read(sent: Sent): Reading {
    const { status, headers, body, error_code } = sent.response;
    const whole = `${status || error_code}\n${headers['Content-Type']}\n${headers[LAB_HEADER.instance]}\n${headers[LAB_HEADER.arrived]}\n${body}`;
    const key = sent.session ? whole.split(sent.session).join('\0') : whole;
    const known = this.#readings.get(key);
    if (known !== undefined) return known;
    const reading = this.#readAfresh(decode(sent));
    if (this.#readings.size === MOST_REMEMBERED) this.#readings.clear();
    this.#readings.set(key, reading);
    return reading;
  }

  #readAfresh(decoded: Decoded): Reading {
    const answer = (this.#options.outcomeOf ?? outcomeOf)(decoded);
    const headers = answer === RATE_LIMITED ? [] : (this.#options.fatesOf?.(decoded, answer) ?? []);
    const outcome = answer === OK && headers.some(isAltered) ? 'header-altered' : answer;
    const { asked: route = 'legacy', method = '', exchange } = decoded;
    const instance = exchange.instance && clip(exchange.instance, 60);
    const fates = headers.map(
      ({ header, fate, basis }) => `; ${header} ${fate}${basis === 'inferred' ? ' (inferred)' : ''}`,
    );
    const name = `${route} ${method}${instance ? ` on ${instance}` : ''}: ${outcome}${fates.join('')}`;
    const isGood = outcome === OK || outcome === RATE_LIMITED;
    const count = counter(name, isGood, { of: 'request', route, method, instance, outcome, headers });
    return { decoded, outcome, instance, count };
  }
}
