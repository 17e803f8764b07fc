import { type Conversation, endpointOf, isRefused } from '../../conversations.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { modernFlaws } from '../../flaws.ts';
import { asObject, stringsIn } from '../../jsonrpc.ts';
import { FIRST_MODERN, laneOfVersion, MODERN_ERROR_CODES, MODERN_REVISIONS, specLink } from '../../protocol.ts';
import { explainingNothing } from '../../rule.ts';
import { endedAt } from '../../views.ts';
import {
  type ClientRule,
  isOver,
  isRequest,
  type Judged,
  type Known,
  mayHaveReconnected,
  provenVersions,
  reacting,
  verdictOf,
} from './shared.ts';

const SPEC = specLink(FIRST_MODERN, 'basic/versioning#backward-compatibility-with-initialization-based-versions');

const isLegacy = (version: string): boolean => laneOfVersion(version) === 'legacy';
const asksModern = (decoded: Decoded): boolean => decoded.asked === 'modern' && !modernFlaws(decoded)?.length;
const requestsOf = ({ turns }: Conversation): Decoded[] => turns.map(({ decoded }) => decoded).filter(isRequest);
const isModernSuccess = ({ result, answered }: Decoded): boolean => result !== undefined && answered === 'modern';

/** The legacy stacks that answer a modern request in this way. */
function stacksAnswering({ status, error, result }: Decoded): string {
  if (result) return 'stateful Go SDK 1.7 servers';
  if (status === 500) return 'stateless Java SDK servers up to 2.0.0';
  if (status === 422) return 'rmcp servers';
  if (status === 404 && !error) return 'mark3labs servers';
  if (status === 400 && !error) return 'Go SDK 1.6 servers';
  if (error?.code === -32600) return 'Python SDK 1.x servers';
  if (error?.code === -32000) return 'C#, Cloudflare and stateful TypeScript SDK 1.x servers';
  return error?.code === -32601 ? 'stateless TypeScript SDK 1.x servers' : 'legacy servers that answer so';
}

function isLegacyAnswer(decoded: Decoded, { serverVersions }: Known): boolean {
  // A bare result may be a half-migrated server's, and a 500 may be an outage.
  if (decoded.result) return decoded.method === 'server/discover' && decoded.answered === 'legacy';
  return decoded.answered === 'legacy' || (decoded.status === 500 && serverVersions?.every(isLegacy) === true);
}

export const noFallback: ClientRule = {
  id: 'client/no-fallback',
  level: 'hazard',
  blame: 'client',
  revisions: MODERN_REVISIONS,
  spec: SPEC,
  summary: 'The client speaks both eras, but does not fall back when a legacy server answers its first request.',
  expected: 'Any answer that is neither a modern result nor a modern error leads to initialize.',
  fix: 'Fall back on everything except the modern errors, instead of on one status or error code.',
  judge(trace, known = {}) {
    const judged = reacting(trace).flatMap((conversation): Judged[] => {
      const requests = requestsOf(conversation);
      const [first] = requests;
      if (!first || !asksModern(first) || !isLegacyAnswer(first, known) || requests.some(isModernSuccess)) return [];
      if (requests.some(({ method }) => method === 'initialize')) return [[first, undefined]];
      const mayBeItsOwn = mayHaveReconnected(trace, conversation, first);
      const isDual = (known.clientVersions ?? provenVersions(trace, conversation)).some(isLegacy);
      if (mayBeItsOwn || !isDual || !isOver(trace, conversation, known)) return [];
      const answer = first.result
        ? 'a list of legacy versions'
        : [first.status, first.error?.code].filter(Boolean).join(', ');
      return [[first, `No initialize followed ${answer}, so it cannot reach ${stacksAnswering(first)}`]];
    });
    return explainingNothing(verdictOf(judged, 'No legacy server answered a client that is known to speak both eras.'));
  },
};

export const fallbackOnModernError: ClientRule = {
  id: 'client/fallback-on-modern-error',
  level: 'hazard',
  blame: 'client',
  revisions: MODERN_REVISIONS,
  spec: SPEC,
  summary: 'The client falls back to initialize on an error that only a modern server sends: a silent downgrade.',
  expected: 'After -32020, -32021 or -32022 the client corrects the request, or reports the error.',
  fix: 'Read the body of a 400 before falling back, and treat these three codes as proof of a modern server.',
  judge(trace, known = {}) {
    const judged = reacting(trace).flatMap((conversation) => {
      const requests = requestsOf(conversation);
      return requests.flatMap((decoded, at): Judged[] => {
        const { error } = decoded;
        if (!error || !MODERN_ERROR_CODES.includes(error.code) || !asksModern(decoded)) return [];
        // A server that lists legacy versions has invited the handshake.
        if (stringsIn(asObject(error.data)?.supported).some(isLegacy)) return [];
        const next = requests[at + 1];
        if (next?.method === 'initialize') return [[next, `initialize followed ${error.code} to ${decoded.method}`]];
        return next || isOver(trace, conversation, known) ? [[decoded, undefined]] : [];
      });
    });
    return explainingNothing(verdictOf(judged, 'Nothing shows what the client does after a modern error.'));
  },
};

/** Where the modern lane answered again after a legacy refusal: a mixed fleet, not a change of era. */
function mixedEndpoints(trace: DecodedTrace): Set<string> {
  const refusing = new Set<string>();
  const mixed = new Set<string>();
  for (const decoded of trace) {
    if (decoded.asked !== 'modern') continue;
    if (decoded.answered === 'legacy') refusing.add(endpointOf(decoded));
    else if (refusing.size > 0 && isModernSuccess(decoded) && refusing.has(endpointOf(decoded)))
      mixed.add(endpointOf(decoded));
  }
  return mixed;
}

export const eraNotRechecked: ClientRule = {
  id: 'client/era-not-rechecked',
  level: 'hazard',
  blame: 'client',
  revisions: MODERN_REVISIONS,
  spec: SPEC,
  summary: 'The client stays modern after the server has gone back to the legacy era, so a rollback strands it.',
  expected: 'When a cached era stops working, the client probes again or falls back to initialize.',
  fix: 'Forget the cached era when a modern request gets a legacy refusal, and connect again.',
  judge(trace, { clientVersions } = {}) {
    const mixed = mixedEndpoints(trace);
    const judged = reacting(trace).flatMap((conversation): Judged[] => {
      const requests = requestsOf(conversation);
      const worked = requests.findIndex(isModernSuccess);
      const refused = requests.find(
        (one, at) => at > worked && asksModern(one) && isRefused(one) && one.answered === 'legacy',
      );
      if (worked < 0 || !refused || mixed.has(endpointOf(refused)) || clientVersions?.some(isLegacy) === false)
        return [];
      const next = requests.find(({ exchange }) => exchange.startedAt > endedAt(refused));
      if (next === undefined) return [];
      const hasRechecked = next.method === 'initialize' || next.method === 'server/discover';
      return [[next, hasRechecked ? undefined : `After a legacy refusal it sent another modern ${next.method}`]];
    });
    return explainingNothing(verdictOf(judged, 'No request follows a change of era.'));
  },
};
