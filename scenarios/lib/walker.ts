import type { Decoded } from '../../core/decoder.ts';
import { clip } from '../../core/evidence.ts';
import { firstRequestAfter, LEGACY_ANSWER, OK, outcomeOf } from '../../core/outcome.ts';
import { type Era, FIRST_MODERN, NEWEST_LEGACY } from '../../core/protocol.ts';
import {
  type Draft,
  initialize,
  initialized,
  legacyRequest,
  modernRequest,
  type RequestId,
  type Session,
} from '../../core/requests.ts';
import { selectedVersion } from '../../core/views.ts';
import { Conversation, countJourney, countSession } from './conversation.ts';
import { toBase64 } from './http.ts';
import { end, isPaused, noteOpened } from './sessions.ts';
import { type Reading, Step, type StepOptions } from './step.ts';
import { metrics } from './tally.ts';

/** What a conversation opened on. */
export interface Opening {
  /** Undefined on the modern lane. */
  legacy: Session | undefined;
  /** The request that got its first result. */
  firstMethod: string;
  /** Builds a request for that lane. Within a session, each needs an id of its own. */
  request(id: RequestId, method: string, options?: { params?: Record<string, unknown>; inputSchema?: unknown }): Draft;
}

export interface Route {
  /** The requests after the first result. It is called once for each way in which a conversation can open. */
  steps?(opening: Opening): Step[];
  fatesOf?: StepOptions['fatesOf'];
}

export const FIRST_FREE_ID = 4;

function outcomeOfProbe(decoded: Decoded): string {
  const outcome = outcomeOf(decoded);
  return outcome === LEGACY_ANSWER ? OK : outcome;
}

interface Continuation {
  acknowledge: Step | undefined;
  first: Step;
  rest: Step[];
}

/** Walks journeys: open, get a first result, take the route's steps, close. */
export class Walker {
  readonly #route: Route;
  readonly #openers: Record<Era, Step>;
  readonly #continuations = new Map<string, Continuation>();

  constructor(route: Route = {}) {
    const { fatesOf } = route;
    const discover = modernRequest(1, 'server/discover', { toBase64 });
    this.#route = route;
    this.#openers = {
      legacy: new Step(initialize(2, NEWEST_LEGACY), { fatesOf }),
      dual: new Step(discover, { fatesOf, outcomeOf: outcomeOfProbe }),
      modern: new Step(discover, { fatesOf }),
    };
  }

  walk(client: Era): void {
    if (isPaused()) return;
    const startedAt = Date.now();
    const conversation = new Conversation();
    const opened = this.#open(client, conversation);
    let roundTrips: number | undefined;
    if (opened !== undefined) {
      const { acknowledge, first, rest } = this.#continuation(opened.decoded, conversation.session);
      const openedAt = conversation.sent.length - 1;
      if (acknowledge) conversation.take(acknowledge);
      if (conversation.take(first)?.outcome === OK && conversation.failure === undefined) {
        roundTrips = conversation.sent.length;
        metrics.firstResult[client].add(Date.now() - startedAt);
      }
      for (const step of rest) conversation.take(step);
      countSession(conversation, opened.instance, openedAt);
    }
    countJourney(conversation, client, opened && (conversation.session?.version ?? FIRST_MODERN), roundTrips);
    conversation.close(`${client} ${opened?.instance}`);
  }

  /** The reading of the reply that opened the conversation, if one did. */
  #open(client: Era, conversation: Conversation): Reading | undefined {
    if (client !== 'legacy') {
      const probed = conversation.take(this.#openers[client]);
      const fallsBack = client === 'dual' && probed?.outcome === OK && probed.decoded.answered === 'legacy';
      // Some legacy servers open a session even for a probe that they refuse.
      const stray = conversation.issued();
      if (stray !== undefined) end({ version: NEWEST_LEGACY, id: stray }, []);
      if (!fallsBack) return probed?.decoded.result && probed.decoded.answered === 'modern' ? probed : undefined;
    }
    const greeted = conversation.take(this.#openers.legacy);
    const version = greeted && selectedVersion(greeted.decoded);
    const id = conversation.issued();
    if (version === undefined && id === undefined) return undefined;
    conversation.session = { version: clip(version ?? NEWEST_LEGACY, 20), id };
    if (id !== undefined) noteOpened(conversation.session);
    return version === undefined ? undefined : greeted;
  }

  #continuation(opened: Decoded, session: Session | undefined): Continuation {
    const method = firstRequestAfter(opened);
    const key = `${method} ${session?.version} ${session?.id === undefined}`;
    const known = this.#continuations.get(key);
    if (known !== undefined) return known;
    const legacy = session && { version: session.version };
    const request: Opening['request'] = (id, name, options) =>
      legacy ? legacyRequest(id, legacy, name, options?.params) : modernRequest(id, name, { toBase64, ...options });
    const { fatesOf, steps } = this.#route;
    const continuation = {
      acknowledge: legacy && new Step(initialized(legacy), { fatesOf }),
      first: new Step(request(3, method), { fatesOf }),
      rest: steps?.({ legacy, firstMethod: method, request }) ?? [],
    };
    this.#continuations.set(key, continuation);
    return continuation;
  }
}
