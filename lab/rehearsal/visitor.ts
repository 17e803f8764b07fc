// One real SDK client, from connect to close, behind a tap of its own.
import { callForText } from '../../clients/features.ts';
import { backgroundErrors } from '../../clients/journey.ts';
import { patiently } from '../../clients/patience.ts';
import type { SdkClient } from '../../clients/sdk/clients.ts';
import type { Connection, Listing } from '../../clients/sdk/connection.ts';
import { decodeExchange } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import { messageOf } from '../../core/errors.ts';
import type { Exchange } from '../../core/exchange.ts';
import { headerValue } from '../../core/headers.ts';
import { HEADER } from '../../core/protocol.ts';
import type { Target } from '../../core/target.ts';
import { startTap } from '../../lb/tap.ts';

const PATIENCE_MS = 30_000;
const MOST_RECENT_EXCHANGES = 50;
export const LISTINGS: readonly Listing[] = ['tools', 'prompts', 'resources'];

export interface Venue {
  target: Target;
  /** Both builds serve the lab's own catalogue, so its features may be tried. */
  hasCatalogue: boolean;
  signal: AbortSignal;
  /** Sees each exchange once it has ended. */
  onExchange(exchange: Exchange): void;
}

export interface Mishap {
  message: string;
  /** The exchange that shows it best. */
  decoded: Decoded | undefined;
  /** The tool's result was on the wire, though the client reported a failure. */
  ranAnyway: boolean;
}

export interface Visitor {
  client: SdkClient;
  connection: Connection;
  /** The reply that issued its session, and the request that opened its stream of notifications. */
  seen: { issuer?: Exchange; stream?: Exchange };
  backgroundError(pattern: RegExp): Promise<Error>;
  /** Undefined when the work succeeded. */
  attempt(work: () => Promise<unknown>): Promise<Mishap | undefined>;
  /** The first list that the server offers. */
  listing(): Listing | undefined;
  /** Connects, and lists what the server offers. */
  arrive(): Promise<Mishap | undefined>;
  call(): Promise<Mishap | undefined>;
  leave(): Promise<void>;
}

function mishapOf(error: unknown, exchanges: readonly Exchange[]): Mishap {
  const posts = exchanges.filter(({ request }) => request.method === 'POST').map(decodeExchange);
  const ranAnyway = posts.some(
    ({ method, result }) => method === 'tools/call' && result?.content !== undefined && !result.isError,
  );
  return { message: messageOf(error), decoded: posts.at(-1), ranAnyway };
}

/** Without event ids a client cannot resume a stream that broke off, and would wait for its whole timeout. */
function isLostForGood(exchange: Exchange): boolean {
  const { request, reply } = exchange;
  return (
    request.method === 'POST' &&
    reply?.ending === 'cut' &&
    !/^id:/m.test(reply.body) &&
    !decodeExchange(exchange).response
  );
}

export async function visit(client: SdkClient, { target, hasCatalogue, signal, onExchange }: Venue): Promise<Visitor> {
  const createConnection = await client.load();
  const seen: Visitor['seen'] = {};
  let recent: Exchange[] = [];
  let lost = Promise.withResolvers<Error>();
  const tap = await startTap(target, {
    keep: false,
    onStart(exchange) {
      if (exchange.request.method === 'GET') seen.stream ??= exchange;
      if (recent.push(exchange) > MOST_RECENT_EXCHANGES) recent.shift();
    },
    onEnd(exchange) {
      if (headerValue(exchange.reply?.headers, HEADER.session)) seen.issuer ??= exchange;
      if (recent.includes(exchange) && isLostForGood(exchange))
        lost.resolve(new Error('The reply broke off, and the client went on waiting for it.'));
      onExchange(exchange);
    },
  });
  const errors = backgroundErrors();
  const connection = createConnection(tap.url, { elicitation: hasCatalogue, onError: errors.add });

  async function attempt(work: () => Promise<unknown>): Promise<Mishap | undefined> {
    [recent, lost] = [[], Promise.withResolvers()];
    try {
      await patiently(Promise.race([work(), lost.promise.then((error) => Promise.reject(error))]), PATIENCE_MS, signal);
      return undefined;
    } catch (error) {
      signal.throwIfAborted();
      return mishapOf(error, recent);
    }
  }

  const listing = (): Listing | undefined => LISTINGS.find(connection.offers);
  async function list(): Promise<unknown> {
    const offered = listing();
    // Asked for a list that is not offered, the 2.x SDK sends nothing and reports success.
    if (offered === undefined) throw new Error('The server offers no tools, prompts or resources.');
    return connection.list(offered);
  }
  return {
    client,
    connection,
    seen,
    backgroundError: errors.matching,
    attempt,
    listing,
    arrive: () => attempt(() => connection.connect().then(list)),
    call: () => attempt(() => (target.call ? callForText(connection, target.call) : list())),
    async leave() {
      // A session that this fails to end is ended at its instance when the plan is over.
      if (seen.issuer && !signal.aborted) await patiently(connection.endSession(), PATIENCE_MS, signal).catch(() => {});
      await connection.close().finally(tap.close);
    },
  };
}
