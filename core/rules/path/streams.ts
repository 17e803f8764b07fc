import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { perEndpoint, seconds } from '../../endpoints.ts';
import { isSoundModern } from '../../flaws.ts';
import { FIRST_MODERN, MODERN_REVISIONS, REVISIONS, specLink } from '../../protocol.ts';
import { resumesFrom } from '../../resumption.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';
import { acknowledgementOf, LISTEN } from '../../streams.ts';
import { endedAt, isAccepted, shows, withMethod } from '../../views.ts';

const RECEIVING = specLink(FIRST_MODERN, 'basic/transports/streamable-http#receiving-messages');
const LEAST_PATIENCE_MS = 1500;
const LEAST_IDLE_MS = 200;
const LEAST_HELD_MS = 1000;

/** How long a reply must be overdue before slowness stops explaining it: far beyond this server's usual time. */
export function patienceMs(trace: DecodedTrace): number {
  const times = trace.filter(({ result }) => result !== undefined).map(({ exchange }) => exchange.durationMs);
  return Math.max(LEAST_PATIENCE_MS, 10 * (times.sort((one, other) => one - other)[times.length >> 1] ?? Infinity));
}

function stayedSilent(listen: Decoded): boolean {
  const { reply, failure } = listen.exchange;
  if (listen.received.length > 0 || !shows(listen, 'reply-body', 'timing')) return false;
  return reply
    ? isAccepted(listen) && reply.ending !== 'complete'
    : ['timeout', 'abandoned'].includes(failure?.kind ?? '');
}

export const bufferedStream: Rule = {
  id: 'path/buffered-stream',
  level: 'hazard',
  blame: 'path',
  revisions: MODERN_REVISIONS,
  spec: RECEIVING,
  summary: 'Streams are held back, so a client that subscribes while connecting stalls until it times out.',
  expected: 'The acknowledgement of subscriptions/listen arrives as promptly as any other reply.',
  fix: 'Turn off response buffering and compression for text/event-stream (nginx: proxy_buffering off), and have the server send X-Accel-Buffering: no.',
  judge: perEndpoint('No subscription was opened.', (endpoint) => {
    const listens = withMethod(endpoint, LISTEN).filter(isSoundModern);
    if (listens.some(acknowledgementOf)) return pass;
    const silent = listens.filter(stayedSilent);
    if (silent.length === 0) return undefined;
    const patience = patienceMs(endpoint);
    const [overdue] = silent.filter(({ exchange }) => exchange.durationMs >= patience);
    if (!overdue) return untested('The wait for an acknowledgement was too short to tell buffering from slowness.');
    return fail({
      actual: `No acknowledgement came in ${seconds(overdue.exchange.durationMs)}, while other requests were answered promptly. The wire cannot tell a path that buffers from a server that does not flush.`,
      exchanges: silent,
    });
  }),
};

function isStanding(decoded: Decoded): boolean {
  const { framing, exchange } = decoded;
  const isOpened = exchange.request.method === 'GET' || acknowledgementOf(decoded) !== undefined;
  return framing === 'sse' && isOpened && !resumesFrom(decoded) && isAccepted(decoded) && shows(decoded, 'timing');
}

function idleMs({ exchange: { durationMs, reply } }: Decoded): number {
  return durationMs - (reply?.chunks?.at(-1)?.afterMs ?? reply?.headersAfterMs ?? 0);
}

/** A legacy server may end its GET stream at will. A subscription that ends on purpose sends its result first. */
function wasCut({ exchange, method, response }: Decoded): boolean {
  const ending = exchange.reply?.ending;
  return ending === 'cut' || (ending === 'complete' && method === LISTEN && response === undefined);
}

/** A timer cuts streams of equal age at different moments. A crash cuts streams of different ages at one moment. */
function cutByTimer(cut: readonly Decoded[], ageOf: (stream: Decoded) => number): Decoded | undefined {
  return cut.find((stream, position) => {
    const previous = cut[position - 1];
    if (previous === undefined) return false;
    const spread = Math.abs(ageOf(stream) - ageOf(previous));
    return spread < ageOf(stream) / 2 && 2 * spread < Math.abs(endedAt(stream) - endedAt(previous));
  });
}

export const idleStreamCut: Rule = {
  id: 'path/idle-stream-cut',
  level: 'hazard',
  blame: 'path',
  revisions: REVISIONS,
  spec: RECEIVING,
  summary: 'Quiet streams are cut after a fixed time, so listeners lose notifications.',
  expected: 'A stream stays open until the client or the server ends it.',
  fix: 'Raise the idle timeout (HAProxy: timeout server; nginx: proxy_read_timeout), or have the server send an SSE comment more often than that.',
  judge: perEndpoint('No stream was left idle. The probe waits on one with --idle SECONDS.', (endpoint) => {
    const streams = endpoint.filter(isStanding);
    const cut = streams.filter((stream) => wasCut(stream) && stream.exchange.durationMs >= LEAST_IDLE_MS);
    if (cut[0] === undefined) return streams.some((one) => one.exchange.durationMs >= LEAST_HELD_MS) ? pass : undefined;
    const idle = cutByTimer(cut, idleMs);
    const aged = idle ?? cutByTimer(cut, ({ exchange }) => exchange.durationMs);
    if (aged === undefined) {
      const actual = `A stream was cut after ${seconds(idleMs(cut[0]))} of silence. A restart would look the same.`;
      return fail({ actual, exchanges: cut, explains: cut, level: 'advice' });
    }
    const after = idle ? `${seconds(idleMs(idle))} of silence` : seconds(aged.exchange.durationMs);
    return fail({
      actual: `Streams opened at different times were each cut after about ${after}. The wire cannot tell the path's timer from one in the server.`,
      exchanges: cut,
    });
  }),
};
