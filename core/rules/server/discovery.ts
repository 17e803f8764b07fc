import type { Decoded } from '../../decoder.ts';
import { isSoundModern } from '../../flaws.ts';
import { ERROR, FIRST_MODERN, MODERN_REVISIONS, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { fail, judgeEach, pass, type Rule, untested } from '../../rule.ts';
import { acceptedProposals, discoveries, isModernResult, NO_MODERN_LANE } from './seen.ts';

const MODERN = { blame: 'server', revisions: MODERN_REVISIONS } as const;
/** With fewer, a fleet of mixed eras or a passing fault could look the same. */
const ENOUGH_TRIES = 2;
const STATUSES_OF_THE_MOMENT = [301, 302, 303, 307, 308, 408, 429];

/** Whether a dual-era client gives up on this answer to its first request, where it would otherwise fall back. */
export function blocksFallback({ status = 200, exchange, response }: Decoded): boolean {
  if (exchange.transport !== 'http') return false;
  if (status >= 500 || status === 401 || status === 403) return true;
  return status < 300 && response === undefined;
}

const fallback: Rule = {
  ...MODERN,
  id: 'discovery/blocks-fallback',
  level: 'hazard',
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#backward-compatibility'),
  summary: 'This legacy server answers server/discover in a way that stops dual-era clients from falling back.',
  expected: 'HTTP 400, 404 or 405, or a JSON-RPC error such as -32601. On those, clients go on to initialize.',
  fix: 'Answer an unknown method or version with HTTP 400. Look for an unhandled exception, or a firewall rule.',
  judge: (trace) => {
    const tries = discoveries(trace).filter(
      ({ status = 0, exchange: { transport, failure, unseen } }) =>
        transport === 'http' &&
        !unseen?.includes('reply-body') &&
        failure?.kind !== 'abandoned' &&
        !STATUSES_OF_THE_MOMENT.includes(status),
    );
    if (tries.length === 0 || acceptedProposals(trace).length === 0 || tries.some(isModernResult)) {
      return untested('No legacy-only server was sent server/discover over HTTP.');
    }
    if (!tries.some(blocksFallback)) return pass;
    const isSteady = tries.every(blocksFallback) && (tries.length >= ENOUGH_TRIES || tries[0]?.status === 500);
    if (!isSteady) return untested('server/discover failed, but not often enough to rule out a passing fault.');
    return judgeEach(tries, '', (decoded) => `server/discover got ${describeReply(decoded)}, while initialize works`);
  },
};

const implemented: Rule = {
  ...MODERN,
  id: 'discovery/implemented',
  level: 'violation',
  spec: specLink(FIRST_MODERN, 'server/discover'),
  summary: 'The server answers modern requests, but not server/discover.',
  expected: 'Every modern server implements server/discover. Clients take a server without it for a legacy one.',
  fix: 'Implement server/discover, with supportedVersions and capabilities.',
  judge: (trace) => {
    const tries = discoveries(trace);
    if (tries.some(isModernResult)) return pass;
    const served = trace.find((decoded) => isModernResult(decoded) && isSoundModern(decoded));
    const refused = tries.filter(({ error }) => error?.code === ERROR.methodNotFound);
    // With no instance named, one refusal could be a legacy instance among modern ones.
    const { instance } = served?.exchange ?? {};
    const isProven =
      refused.filter(({ exchange }) => exchange.instance === instance).length >= (instance ? 1 : ENOUGH_TRIES);
    if (served === undefined || !isProven) return untested(NO_MODERN_LANE);
    return fail({
      exchanges: refused,
      actual: `server/discover got -32601, while ${served.method} got a modern result`,
    });
  },
};

export const DISCOVERY_RULES = [fallback, implemented];
