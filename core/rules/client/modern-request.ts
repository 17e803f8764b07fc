import { type Conversation, conversations, isRefused, showsHeaders } from '../../conversations.ts';
import type { Decoded } from '../../decoder.ts';
import { describeFlaw, type Flaw, modernFlaws } from '../../flaws.ts';
import { headerValue } from '../../headers.ts';
import { asObject } from '../../jsonrpc.ts';
import { FIRST_MODERN, HEADER, META, MODERN_REVISIONS, REVISIONS, specLink } from '../../protocol.ts';
import { mirroredParameters } from '../../requests.ts';
import { withMethod } from '../../views.ts';
import { type ClientRule, explainingRefusals, type Judged, turns, verdictOf } from './shared.ts';

const NO_MODERN_REQUEST = 'No modern request is shown whole.';
const ENVELOPE = `params._meta holding "${META.version}": "${FIRST_MODERN}" and "${META.clientCapabilities}": {}`;

function judgeFlaws(decoded: Decoded, kind: Flaw['kind'], more: Flaw[] = []): Judged[] {
  // A dual-era server may take such an initialize either way.
  const flaws = decoded.method === 'initialize' ? undefined : modernFlaws(decoded);
  if (flaws === undefined) return [];
  const own = [...flaws, ...more].filter((flaw) => flaw.kind === kind).map(describeFlaw);
  return [[decoded, own.length > 0 ? `${decoded.method} has ${own.join(' and ')}` : undefined]];
}

/** `Mcp-Param-*` is due only while the client holds the tool's schema. One that lists again later may have let it go. */
function judgeHeaders({ turns: own }: Conversation): Judged[] {
  const schemas = new Map<unknown, unknown>();
  const lastList = own.findLast(({ decoded }) => decoded.method === 'tools/list')?.decoded.index ?? 0;
  return own.flatMap(({ decoded }) => {
    const { method, params, result, exchange } = decoded;
    if (Array.isArray(result?.tools)) {
      for (const tool of result.tools) schemas.set(asObject(tool)?.name, asObject(tool)?.inputSchema);
    }
    if (!showsHeaders(decoded) || decoded.meta?.[META.version] === undefined) return [];
    const holdsSchema = method === 'tools/call' && decoded.index > lastList;
    const due = holdsSchema ? mirroredParameters(schemas.get(params?.name), params?.arguments) : [];
    const missing = due.filter(([name]) => headerValue(exchange.request.headers, name) === undefined);
    return judgeFlaws(
      decoded,
      'header',
      missing.map(([field]) => ({ kind: 'header', field, problem: 'missing' })),
    );
  });
}

export const neverAskedModern: ClientRule = {
  id: 'client/never-asked-modern',
  level: 'violation',
  blame: 'client',
  revisions: MODERN_REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/versioning#backward-compatibility-with-initialization-based-versions'),
  summary: 'server/discover was sent as a legacy request, so its answer says nothing about modern support.',
  expected: 'A request selects the modern lane by its _meta and headers, never by its method.',
  fix: `Send it with ${ENVELOPE}, and over HTTP with ${HEADER.version}: ${FIRST_MODERN} and ${HEADER.method}: server/discover.`,
  judge(trace) {
    const judged = withMethod(trace, 'server/discover').flatMap((decoded): Judged[] => {
      if (decoded.asked === 'modern') return [[decoded, undefined]];
      if (decoded.exchange.transport === 'http' && !showsHeaders(decoded)) return [];
      const answer = decoded.error ? `, and the legacy lane answered ${decoded.error.code}` : '';
      return [[decoded, `server/discover names no modern version${answer}`]];
    });
    return verdictOf(judged, 'No server/discover is shown whole.');
  },
};

export const modernEnvelope: ClientRule = {
  id: 'client/modern-envelope',
  level: 'violation',
  blame: 'client',
  revisions: MODERN_REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/index#meta'),
  summary: 'A modern request lacks the _meta fields that replace the handshake.',
  expected: `Every modern request has ${ENVELOPE}.`,
  fix: 'Add both keys to params._meta, spelled exactly so, in every request.',
  judge: (trace) =>
    explainingRefusals(
      verdictOf(
        turns(trace).flatMap(({ decoded }) => judgeFlaws(decoded, 'envelope')),
        NO_MODERN_REQUEST,
        '_meta',
      ),
    ),
};

export const modernHeaders: ClientRule = {
  id: 'client/modern-headers',
  level: 'violation',
  blame: 'client',
  revisions: MODERN_REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#request-metadata'),
  summary: "A modern request's headers do not mirror its body.",
  expected: `${HEADER.version}, ${HEADER.method} and, where they apply, ${HEADER.name} and ${HEADER.paramPrefix}* match the body.`,
  fix: 'Derive the headers from each body. A bridge from stdio has to do this itself, since its host sends no headers.',
  judge: (trace) => explainingRefusals(verdictOf(conversations(trace).flatMap(judgeHeaders), NO_MODERN_REQUEST)),
};

export const acceptHeader: ClientRule = {
  id: 'client/accept-header',
  level: 'violation',
  blame: 'client',
  revisions: REVISIONS.slice(1),
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#sending-messages'),
  summary: 'The client does not accept both forms of reply.',
  expected: 'Every POST lists application/json and text/event-stream in Accept.',
  fix: 'Send Accept: application/json, text/event-stream.',
  judge(trace) {
    const posts = conversations(trace)
      .flatMap((conversation) => (conversation.stream ? [] : conversation.turns.map(({ decoded }) => decoded)))
      // An HTTP+SSE client whose stream the capture lacks is known by the session in its URL.
      .filter((post) => showsHeaders(post) && post.sent.length > 0 && !/[?&]session/i.test(post.exchange.request.url));
    const judged = posts.map((post): Judged => {
      const accept = headerValue(post.exchange.request.headers, 'Accept');
      const hasBoth = /application\/json/i.test(accept ?? '') && /text\/event-stream/i.test(accept ?? '');
      return [post, hasBoth ? undefined : accept === undefined ? 'No Accept header' : `Accept: ${accept}`];
    });
    const verdict = verdictOf(judged, 'No POST is shown with its headers.', 'Accept');
    if (verdict.status !== 'fail') return verdict;
    const explains = verdict.exchanges.filter((post) => isRefused(post) && post.status === 406);
    // A wildcard does cover both, and many servers take it.
    const isHarmless =
      explains.length === 0 &&
      verdict.exchanges.every(({ exchange }) => headerValue(exchange.request.headers, 'Accept')?.includes('*/*'));
    return { ...verdict, explains, level: isHarmless ? 'advice' : 'violation' };
  },
};
