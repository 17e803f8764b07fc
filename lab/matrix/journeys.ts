import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { failuresOf, type Journey, type Plan } from '../../clients/subject.ts';
import type { Exchange, Trace } from '../../core/exchange.ts';
import type { Target } from '../../core/target.ts';
import { startTap, type Tap } from '../../lb/tap.ts';
import { MOST_RECORDED_BYTES } from '../../system/recording.ts';
import type { MatrixClient } from './clients.ts';

const AT_ONCE = 8;
const AT_ONCE_FOR_A_REMOTE = 4;
/** Enough to show that a server hangs. Waiting for the rest would only take longer. */
const MOST_TIMEOUTS = 3;
const MOST_ROUNDS = 5;

/** However many deployments are being walked, client processes do not starve each other into timing out. */
const processes = pLimit(availableParallelism() * 2);

export interface Recorded {
  /** Names the conversation in the trace, and the call in the server's count of executions. */
  token: string;
  journey: Journey;
  trace: Trace;
  /** Where the client asked, if never at the URL that it was given. */
  strayPath: string | undefined;
}

/** The journeys of one cell. */
export interface Itinerary {
  client: MatrixClient;
  /** Every token starts with this. */
  prefix: string;
  plan(token: string, number: number): Plan;
  journeys: number;
  timeoutMs: number | undefined;
  /** A timeout is how this cell is expected to end. */
  mayTimeOut: boolean;
  /** Whether a round might by chance have missed something, and so calls for another. */
  needsMore(recorded: readonly Recorded[]): boolean;
  recorded: Recorded[];
}

export interface Walking {
  target: Target;
  isRemote: boolean;
  seed: number;
  signal: AbortSignal;
  onExchange?: ((exchange: Exchange) => void) | undefined;
}

function shuffled<T>(items: readonly T[], seed: number): T[] {
  const random = xoroshiro128plus(seed);
  const keyed = items.map((item) => ({ item, key: uniformInt(random, 0, 2 ** 30) }));
  return keyed.sort((left, right) => left.key - right.key).map(({ item }) => item);
}

/** Whether more journeys would only wait, be turned away, or fill the memory. */
function isHopeless({ recorded, mayTimeOut }: Itinerary): boolean {
  const timeouts = recorded.filter(({ journey }) =>
    [...failuresOf(journey), journey.steps.close].some((step) => step?.ok === false && step.timedOut),
  );
  const replies = recorded.flatMap(({ trace }) => trace.flatMap(({ reply }) => reply ?? []));
  return (
    (!mayTimeOut && timeouts.length >= MOST_TIMEOUTS) ||
    replies.some(({ status, ending }) => status === 429 || ending === 'too-large') ||
    replies.reduce((size, { body }) => size + body.length, 0) > MOST_RECORDED_BYTES
  );
}

function strayPathOf({ url, trace }: Tap): string | undefined {
  const paths = trace.map(({ request }) => new URL(request.url).pathname);
  return paths.includes(new URL(url).pathname) ? undefined : paths[0];
}

async function walkOnce(itinerary: Itinerary, number: number, walking: Walking): Promise<void> {
  const { target, signal, onExchange } = walking;
  signal.throwIfAborted();
  if (isHopeless(itinerary)) return;
  const token = `${itinerary.prefix}${number}`;
  function onEnd(exchange: Exchange): void {
    onExchange?.(exchange);
    // The built-in clients run in this process, and would read a reply that never ends until the memory did.
    if (exchange.reply?.ending === 'too-large') void tap.close();
  }
  const tap = await startTap(target, { conversation: token, onEnd });
  const journey = await itinerary.client.walker
    .walk(tap.url, itinerary.plan(token, number), { signal, timeoutMs: itinerary.timeoutMs })
    .finally(() => tap.close());
  const strayPath = itinerary.client.own && strayPathOf(tap);
  itinerary.recorded.push({ token, journey, trace: tap.trace, strayPath });
}

/** Walks one deployment's cells together and in a shuffled order, since round-robin aliases with a journey's length. */
export async function walkAll(itineraries: readonly Itinerary[], walking: Walking): Promise<void> {
  const limit = pLimit(walking.isRemote ? AT_ONCE_FOR_A_REMOTE : AT_ONCE);
  let open = itineraries;
  for (let round = 0; round < MOST_ROUNDS && open.length > 0; round++) {
    const turns = open.flatMap((itinerary) =>
      Array.from({ length: itinerary.journeys }, (_, at) => ({
        itinerary,
        number: round * itinerary.journeys + at + 1,
      })),
    );
    const walks = shuffled(turns, walking.seed + round).map(({ itinerary, number }) => {
      const walk = (): Promise<void> => walkOnce(itinerary, number, walking);
      return limit(() => (itinerary.client.own?.protocol === 'exit-code' ? processes(walk) : walk()));
    });
    // After an abort, each walk still has exchanges to report.
    await Promise.all(walks).finally(() => walking.signal.aborted && Promise.allSettled(walks));
    open = open.filter((itinerary) => !isHopeless(itinerary) && itinerary.needsMore(itinerary.recorded));
  }
}
