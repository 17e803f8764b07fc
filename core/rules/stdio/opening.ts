import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { isMeant, seconds } from '../../endpoints.ts';
import { isSoundModern } from '../../flaws.ts';
import { FIRST_MODERN, MODERN_ERROR_CODES, REVISIONS, specLink } from '../../protocol.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';
import { endedAt, groupBy, shows, view } from '../../views.ts';

const COMPATIBILITY = specLink(FIRST_MODERN, 'basic/transports/stdio#backward-compatibility');
const NOT_OPENED = 'No stdio process was opened with server/discover.';
const NO_CONTROL = 'No process answered initialize, so discovery may not be the cause.';
export const LEAST_SILENCE_MS = 1000;

/** A process whose first message was `server/discover`. */
interface Probed {
  discovery: Decoded;
  /** The `initialize` that the same process was sent next. */
  fallback: Decoded | undefined;
}

const processes = view((trace): Decoded[][] => [
  ...groupBy(trace, ({ exchange, method }) =>
    exchange.transport === 'stdio' && method !== undefined ? (exchange.conversation ?? '') : undefined,
  ).values(),
]);

function probed(trace: DecodedTrace): Probed[] {
  return processes(trace).flatMap(([discovery, ...later]) => {
    if (discovery?.method !== 'server/discover' || !isSoundModern(discovery)) return [];
    const next = later.find(({ method }) => method !== 'notifications/cancelled');
    return { discovery, fallback: next?.method === 'initialize' ? next : undefined };
  });
}

/** Each `initialize` that followed a discovery in one process. Only a dual-era client sends those. */
export function fallbacks(trace: DecodedTrace): Decoded[] {
  return probed(trace).flatMap(({ fallback }) => fallback ?? []);
}

/** The handshakes that worked as a process's first message, the quickest first. */
function controls(trace: DecodedTrace): Decoded[] {
  return processes(trace)
    .flatMap(([first]) => (first?.method === 'initialize' && first.result !== undefined ? first : []))
    .sort((one, other) => one.exchange.durationMs - other.exchange.durationMs);
}

export const exitOnDiscover: Rule = {
  id: 'stdio/exit-on-discover',
  level: 'hazard',
  blame: 'server',
  revisions: REVISIONS,
  spec: COMPATIBILITY,
  summary: 'The process exits when its first message is server/discover, so a dual-era client must start it again.',
  expected: 'A legacy server answers an unknown request with an error, and goes on to accept initialize.',
  fix: 'Answer unknown methods with -32601, also before initialize, and keep reading. A newer SDK may do so already.',
  judge(trace) {
    const opened = probed(trace);
    const exitOf = ({ discovery, fallback }: Probed): Decoded['exchange']['exit'] =>
      [discovery, fallback].find((one) => one?.exchange.failure?.kind === 'exited')?.exchange.exit;
    const died = opened.filter((one) => one.discovery.result === undefined && exitOf(one) !== undefined);
    const exit = died[0] && exitOf(died[0]);
    if (exit === undefined) return opened.some(({ discovery }) => discovery.response) ? pass : untested(NOT_OPENED);
    const [control] = controls(trace);
    if (control === undefined) return untested(NO_CONTROL);
    const ending = exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
    const errors = exit.stderr.trim().slice(-400);
    const exchanges = died.flatMap(({ discovery, fallback }) => (fallback ? [discovery, fallback] : discovery));
    return fail({
      actual: `It ${ending}, while a fresh process answered initialize. ${errors ? `Standard error: ${errors}` : 'Standard error was empty.'}`,
      exchanges: [...exchanges, control],
      explains: trace
        .filter(({ exchange, asked }) => exchange.exit !== undefined || asked === 'modern')
        .concat(exchanges),
    });
  },
};

export const silentOnDiscover: Rule = {
  id: 'stdio/silent-on-discover',
  level: 'hazard',
  blame: 'server',
  revisions: REVISIONS,
  spec: COMPATIBILITY,
  summary: 'The server never answers server/discover, so a dual-era client waits out its timeout on every start.',
  expected: 'Every request gets a response, if only an error.',
  fix: 'Answer unknown methods with -32601, also before initialize.',
  judge(trace) {
    const opened = probed(trace);
    if (opened.some(({ discovery }) => discovery.response)) return pass;
    const [control] = controls(trace);
    // Time counts from when the process was known to be reading, so that a slow start is not taken for silence.
    const silent = opened.find(({ discovery, fallback }) => {
      if (discovery.exchange.failure?.kind === 'exited' || !shows(discovery, 'reply-body', 'timing')) return false;
      if (fallback?.result)
        return (
          endedAt(discovery) - endedAt(fallback) >= LEAST_SILENCE_MS ||
          fallback.exchange.startedAt - discovery.exchange.startedAt >= LEAST_SILENCE_MS
        );
      return control && discovery.exchange.durationMs >= 2 * control.exchange.durationMs + LEAST_SILENCE_MS;
    });
    if (silent === undefined)
      return untested(opened.length === 0 ? NOT_OPENED : 'Silence could not be told from a slow start or an exit.');
    const { discovery, fallback } = silent;
    const isWedged = fallback !== undefined && fallback.response === undefined;
    const sequel = isWedged
      ? 'It then ignored initialize too, which a fresh process answers, so falling back fails.'
      : 'It does answer initialize.';
    return fail({
      actual: `No response came in ${seconds(discovery.exchange.durationMs)}. ${sequel}`,
      exchanges: [discovery, ...(fallback ? [fallback] : [])],
      explains: trace.filter((one) => one.response === undefined && (one.asked === 'modern' || one === fallback)),
    });
  },
};

/** Whether a client really stopped waiting for discovery, and fell back. */
function gaveUp({ discovery, fallback }: Probed): boolean {
  return fallback !== undefined && isMeant(fallback) && fallback.exchange.startedAt < endedAt(discovery);
}

export const lateDiscover: Rule = {
  id: 'stdio/late-discover',
  level: 'hazard',
  blame: 'server',
  revisions: REVISIONS,
  spec: COMPATIBILITY,
  summary: 'A client that gives up on discovery during a slow start has its initialize refused.',
  expected: 'A dual-era server accepts initialize after a server/discover that the client stopped waiting for.',
  fix: 'Do not commit to an era on server/discover alone, and read standard input before any slow start-up work.',
  judge(trace) {
    const followed = probed(trace).filter(({ discovery, fallback }) => discovery.result && fallback?.response);
    if (followed.length === 0)
      return untested('No stdio process was sent initialize after a discovery that it served.');
    const locked = followed.filter(({ fallback }) => MODERN_ERROR_CODES.includes(fallback?.error?.code ?? 0));
    const { discovery, fallback } = locked.find(gaveUp) ?? locked[0] ?? {};
    if (discovery === undefined || fallback === undefined) return pass;
    const isSlow = gaveUp({ discovery, fallback });
    if (!isSlow && controls(trace).length === 0) return untested('The server may be modern-only, and right to refuse.');
    const sequel = isSlow ? '' : ' That matters only when a start is slow, as it can be through npx or a container.';
    return fail({
      actual: `The first reply took ${seconds(discovery.exchange.durationMs)}, and the initialize sent after the discovery got ${fallback.error?.code}.${sequel}`,
      exchanges: [fallback, discovery],
      explains: locked.flatMap((one) => one.fallback ?? []),
      level: isSlow ? 'hazard' : 'advice',
    });
  },
};
