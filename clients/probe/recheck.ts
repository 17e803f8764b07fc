import { setTimeout as delay } from 'node:timers/promises';
import { ALONE_TO_CLEAR, FAILURES_ALONE, isFailure, provenTrial, trials } from '../../core/census/failures.ts';
import type { Decoded, DecodedTrace } from '../../core/decoder.ts';
import { endSession } from '../../core/requests.ts';
import type { Wire } from '../wire/wire.ts';
import { setFields } from './asker.ts';
import { BATCH } from './census.ts';

/** Slow enough that a rate limit either lets every request through or refuses the burst that follows. */
const PACE_MS = 50;
/** The most requests that a recheck sends, for a wire's limit. */
export const MOST_RECHECKS = 4 * ALONE_TO_CLEAR + BATCH;

/** Ends the sessions at uneven intervals, since an even one lets round-robin deal every handshake to one instance. */
async function endSome(wire: Wire, held: Decoded[]): Promise<void> {
  if (held.length < 3 && Math.random() < 0.5) return;
  for (const { version = '', sessionIssued: id, exchange } of held.splice(0)) {
    await wire.send(endSession({ version, id }), { conversation: exchange.conversation ?? '' });
  }
}

/**
 * Where some of the census's equal requests failed, sends that request one at a time and then in a burst, so that the
 * rules can tell a failing instance from a server that sheds load. Nothing else may use the wire meanwhile.
 */
export async function recheckFailures(wire: Wire, trace: DecodedTrace): Promise<void> {
  const suspect = trials(trace)
    .flatMap(({ failed }) => failed)
    .find(({ sessionSent }) => sessionSent === undefined);
  if (suspect === undefined || provenTrial(trace) !== undefined) return;
  const again = (): Promise<Decoded> => {
    const id = wire.nextId();
    const conversation = suspect.method === 'initialize' ? `recheck ${id}` : (suspect.exchange.conversation ?? '');
    return wire.send(setFields(suspect.exchange.request, { id }), { fresh: true, conversation });
  };
  const held: Decoded[] = [];
  let failures = 0;
  for (let sent = 0; sent < (failures + 1) * ALONE_TO_CLEAR && wire.stopped === undefined; sent++) {
    await delay(PACE_MS);
    const reply = await again();
    if (isFailure(reply) && ++failures === FAILURES_ALONE) {
      await Promise.all(Array.from({ length: BATCH }, again));
      return;
    }
    if (reply.method === 'initialize' && reply.sessionIssued !== undefined) held.push(reply);
    await endSome(wire, held);
  }
}
