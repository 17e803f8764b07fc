import { Redactor } from '../../core/capture/redact.ts';
import { DEFAULT_SAMPLES } from '../../core/census/census.ts';
import { decodeTrace } from '../../core/decode.ts';
import type { Trace } from '../../core/exchange.ts';
import { whyNoVerdict } from '../../core/probe/cause.ts';
import { profileOf } from '../../core/probe/profile.ts';
import { type Context, resultOf } from '../../core/probe/result.ts';
import type { ProbeResult } from '../../core/results/probe.ts';
import type { Target } from '../../core/target.ts';
import { openHttpWire } from '../wire/http.ts';
import type { Wire, WireOptions } from '../wire/wire.ts';
import { REQUESTS_PER_SAMPLE } from './census.ts';
import { tryRevisions } from './legacy.ts';
import { MOST_LIST_REQUESTS } from './operations.ts';
import { MOST_RECHECKS } from './recheck.ts';
import { open, runScript, type ScriptOptions } from './script.ts';

export interface ProbeOptions extends Omit<ScriptOptions, 'call'>, Pick<WireOptions, 'timeoutMs' | 'signal'> {
  /** For secrets besides the target's own. It must have been given the target too. */
  redactor?: Redactor | undefined;
}

export interface Probed {
  result: ProbeResult;
  /** Redacted. */
  trace: Trace;
}

/** Everything but the lists and the census, with room for retries. */
const MOST_SCRIPTED_REQUESTS = 400;
/** Where servers usually put the endpoint, for a URL that was typed without a path. */
const USUAL_PATHS = ['/mcp', '/sse'];

/** Waits for a script to finish, closes its wire, and judges what the wire recorded. */
export async function conclude(
  script: Promise<Context['ladder']>,
  wire: Wire,
  redactor: Redactor,
  context: Pick<Context, 'target' | 'tool'>,
): Promise<Probed> {
  const ladder = await script.finally(() => wire.close());
  const trace = redactor.trace(wire.trace);
  return { result: resultOf(decodeTrace(trace), { ...context, ladder, stopped: wire.stopped }), trace };
}

function probeUrl(target: Target, options: ProbeOptions): Promise<Probed> {
  const mostRequests =
    MOST_SCRIPTED_REQUESTS +
    MOST_LIST_REQUESTS +
    MOST_RECHECKS +
    REQUESTS_PER_SAMPLE * (options.samples ?? DEFAULT_SAMPLES);
  const redactor = options.redactor ?? new Redactor(target);
  const wire = openHttpWire(target, { ...options, mostRequests, backsOff: true });
  const script = runScript(wire, { ...options, call: target.call });
  return conclude(script, wire, redactor, { target: redactor.url(target.url), tool: target.call?.tool });
}

function isWrongPath({ result, trace }: Probed): boolean {
  const isNotHere = (status = 0): boolean => [200, 301, 302, 303, 307, 308, 400, 404, 405].includes(status);
  return result.era === 'unknown' && trace.every(({ reply }) => isNotHere(reply?.status));
}

/**
 * Finds the lanes that an endpoint serves, judges each, and takes a census of the instances behind it. A server that
 * cannot be judged is a result with `couldNotTell`. It rejects only when the signal aborts.
 */
export async function probe(target: Target, options: ProbeOptions = {}): Promise<Probed> {
  const asTyped = await probeUrl(target, options);
  if (new URL(target.url).pathname !== '/' || !isWrongPath(asTyped)) return asTyped;
  for (const pathname of USUAL_PATHS) {
    const guessed = await probeUrl({ ...target, url: Object.assign(new URL(target.url), { pathname }).href }, options);
    if (!isWrongPath(guessed)) return guessed;
  }
  return asTyped;
}

export type FoundEra = Pick<ProbeResult, 'era' | 'versions' | 'transport' | 'couldNotTell'>;

/** Only the era and the proven versions, in about a dozen requests. */
export async function findEra(
  target: Target,
  options: Pick<WireOptions, 'timeoutMs' | 'signal'> = {},
): Promise<FoundEra> {
  const wire = openHttpWire(target, { ...options, backsOff: true });
  try {
    const { handshake, mayBeMcp } = await open(wire);
    if (mayBeMcp) await tryRevisions(wire, handshake);
  } finally {
    await wire.close();
  }
  const trace = decodeTrace(new Redactor(target).trace(wire.trace));
  const profile = profileOf(trace);
  const { era, versions, transport } = profile;
  return { era, versions, transport, couldNotTell: whyNoVerdict(trace, profile, wire.stopped) };
}
