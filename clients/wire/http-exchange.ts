import { type Agent, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import type { Ending, Exchange, TransportFailure } from '../../core/exchange.ts';
import { labReport } from '../../core/lab-report.ts';
import { groupBy } from '../../core/views.ts';
import { epochOf, failureOf, type Recording, recordReply } from '../../system/recording.ts';

/** A long stream is examined at this interval, not at each chunk, which would take quadratic time. */
const SLOW_CHECK_MS = 50;
const EAGER_CHECKS = 16;

export interface AttemptOptions {
  /** `false` opens a connection for this request alone. */
  agent: Agent | false;
  timeoutMs: number;
  /** Whether an event stream has given all that is wanted. */
  hasEnough(): boolean;
}

export interface Attempt {
  /** Resolves when the exchange holds its reply or failure. Never rejects. */
  done: Promise<void>;
  hangUp(): void;
  /** Whether it failed because the server had just closed an idle connection, which says nothing of the request. */
  metStaleConnection(): boolean;
}

function outgoingHeaders({ request }: Exchange): Record<string, string | string[]> {
  const groups = [...groupBy(request.headers, ([name]) => name.toLowerCase()).values()];
  return Object.fromEntries(
    groups.map((lines) => [lines[0]?.[0], lines.length === 1 ? lines[0]?.[1] : lines.map(([, value]) => value)]),
  );
}

function start(exchange: Exchange, { agent, timeoutMs, hasEnough }: AttemptOptions): Attempt {
  const { method, url, body } = exchange.request;
  const since = performance.now();
  exchange.startedAt = epochOf(since);
  const send = url.startsWith('https:') ? secureRequest : plainRequest;
  // Without an agent Node would ask for `close`. No MCP client does, and a proxy that passes it on fails other requests.
  const outgoing = send(url, { method, agent, headers: { Connection: 'keep-alive', ...outgoingHeaders(exchange) } });
  let recording: Recording | undefined;
  let failBeforeReply: (failure: TransportFailure) => void = () => {};
  let slowCheck: NodeJS.Timeout | undefined;
  let checks = 0;

  function stop(ending: Ending & TransportFailure['kind'], message: string): void {
    if (recording) recording.stop(ending);
    else failBeforeReply({ kind: ending, message });
  }
  const hangUp = (): void => stop('abandoned', 'The client stopped waiting.');

  const ended = new Promise<void>((resolve) => {
    failBeforeReply = (failure) => {
      if (recording === undefined) exchange.failure ??= failure;
      resolve();
    };
    outgoing.on('error', (error) => recording ?? failBeforeReply(failureOf(error)));
    outgoing.on('response', (incoming) => {
      // A stream that ends along with its last event is left to end, so that its connection can be used again.
      const check = (): void => {
        slowCheck = undefined;
        if (hasEnough()) setImmediate(() => incoming.complete || hangUp());
      };
      const onText = (text = '\n'): void => {
        // Only the end of a line can complete an event.
        if (exchange.reply?.chunks === undefined || !/[\r\n]/.test(text)) return;
        if (++checks <= EAGER_CHECKS) check();
        else slowCheck ??= setTimeout(check, SLOW_CHECK_MS);
      };
      recording = recordReply(incoming, { since, onText });
      Object.assign(exchange, { reply: recording.reply }, labReport(recording.reply.headers));
      void recording.done.then(() => resolve());
      onText();
    });
  });
  // Waiting one more turn lets a reply that arrived while this process was starved of CPU be read first.
  const timer = setTimeout(() => setImmediate(stop, 'timeout', `No reply within ${timeoutMs / 1000} s.`), timeoutMs);
  outgoing.end(body);

  const done = ended.then(() => {
    clearTimeout(timer);
    clearTimeout(slowCheck);
    failBeforeReply = () => {};
    exchange.durationMs = performance.now() - since;
    if (exchange.reply?.ending !== 'complete') outgoing.destroy();
  });
  return { done, hangUp, metStaleConnection: () => outgoing.reusedSocket && exchange.failure?.kind === 'reset' };
}

/** Sends an exchange's request once, and fills in the rest of the exchange as the reply arrives. */
export function attempt(exchange: Exchange, options: AttemptOptions): Attempt {
  try {
    return start(exchange, options);
  } catch (error) {
    // Header names and values come from the server too, as a version or a tool's annotation, and may not be sendable.
    exchange.failure = failureOf(error);
    return { done: Promise.resolve(), hangUp: () => {}, metStaleConnection: () => false };
  }
}
