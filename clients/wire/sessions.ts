import type { Decoded } from '../../core/decoder.ts';
import { NEWEST_LEGACY } from '../../core/protocol.ts';
import { type Draft, endSession, type Session } from '../../core/requests.ts';
import { isAccepted, selectedVersion } from '../../core/views.ts';
import type { SendOptions } from './wire.ts';

/** Enough to reach, 999 times in 1,000, an instance that takes a tenth of the traffic. */
const MOST_MISSES_IN_A_ROW = 66;
/** What an instance that does not hold a session, or is too busy, says to its DELETE. */
const MISSES = [400, 404, 405, 429, 503];

type Send = (draft: Draft, options: SendOptions) => Promise<Decoded>;

interface OpenSession extends Session, Pick<SendOptions, 'conversation'> {
  url: string;
}

/** The sessions that a server has issued to us, wanted or not, and that it has not yet agreed to end. */
export class SessionLedger {
  readonly #open = new Map<string, OpenSession>();

  note(decoded: Decoded): void {
    const { exchange, sessionIssued: id, sessionSent } = decoded;
    const { conversation, request } = exchange;
    if (request.method === 'DELETE') {
      if (sessionSent !== undefined && isAccepted(decoded)) this.#open.delete(sessionSent);
    } else if (id !== undefined && id !== sessionSent) {
      const version = selectedVersion(decoded) ?? NEWEST_LEGACY;
      this.#open.set(id, { id, version, conversation, url: request.url });
    }
  }

  /** Behind a balancer with no affinity a DELETE may reach the wrong instance, so a miss is tried again. */
  async endAll(send: Send): Promise<void> {
    let waiting = [...this.#open.values()];
    for (let round = 0, misses = 0; waiting.length > 0 && misses < MOST_MISSES_IN_A_ROW; round++) {
      const retry = round > 0 && { fresh: true, deliberate: 'repeats a DELETE that may have reached another instance' };
      const replies = await Promise.all(
        waiting.map(({ url, conversation, ...session }) => send(endSession(session), { url, conversation, ...retry })),
      );
      if (round === 0 && replies.every(({ status }) => status === 405)) break;
      misses = replies.some(isAccepted) ? 0 : misses + replies.length;
      waiting = waiting.filter((_, at) => MISSES.includes(replies[at]?.status ?? 0));
      // In any fixed order, some size of pool deals each session to the same wrong instance for ever.
      waiting = waiting
        .map((session) => ({ session, lot: Math.random() }))
        .sort((one, other) => one.lot - other.lot)
        .map(({ session }) => session);
    }
    this.#open.clear();
  }
}
