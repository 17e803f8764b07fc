import { isSampled } from '../../census/comparing.ts';
import { describeShare } from '../../census/kinds.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { asObject, asString, type JsonObject } from '../../jsonrpc.ts';
import { FIRST_MODERN, META, NAME_SOURCE, specLink } from '../../protocol.ts';
import { inWords, quoted } from '../../replies.ts';
import { fail, pass, type Rule, untested, type Verdict } from '../../rule.ts';
import { CACHE_HINTS, CACHE_SCOPES, CACHEABLE_METHODS } from '../../shapes.ts';
import { groupBy, view } from '../../views.ts';
import { judgeModern, MODERN_VIOLATION } from './modern-requests.ts';
import { modernLane, NO_MODERN_LANE, soundModern } from './seen.ts';

const CORE_RESULT_TYPES: readonly unknown[] = ['complete', 'input_required'];

const modernResults = view((trace) => soundModern(trace).filter(({ result }) => result !== undefined));

/** An extension may add result types, and a capture without server/discover may not show that there is one. */
const mayHaveExtensions = view((trace) => {
  const found = modernResults(trace).filter(({ method }) => method === 'server/discover');
  return found.length === 0 || found.some(({ result }) => asObject(result?.capabilities)?.extensions !== undefined);
});

export function isComplete({ result }: Decoded): boolean {
  return result !== undefined && (result.resultType ?? 'complete') === 'complete';
}

function isCacheable(decoded: Decoded): boolean {
  return CACHEABLE_METHODS.includes(decoded.method ?? '') && isComplete(decoded);
}

function missingHints(decoded: Decoded): string[] {
  return isCacheable(decoded) ? CACHE_HINTS.filter((hint) => decoded.result?.[hint] === undefined) : [];
}

/** One finding that names each method, with methods that share a fault named together. */
function judgeResults(
  trace: DecodedTrace,
  results: readonly Decoded[],
  faultOf: (decoded: Decoded) => string | undefined,
  field: string,
): Verdict {
  if (results.length === 0)
    return untested(modernLane(trace).length === 0 ? NO_MODERN_LANE : 'No such result was seen.');
  const exchanges = results.filter((decoded) => faultOf(decoded) !== undefined);
  const [first] = exchanges;
  const equal = results.filter((one) => one.method === first?.method && isSampled(one));
  const faulty = equal.filter((decoded) => faultOf(decoded) !== undefined).length;
  const share =
    faulty > 0 && faulty < equal.length
      ? `. Only ${describeShare(faulty, equal.length)} equal ${first?.method} requests show it, so the instances differ`
      : '';
  const actual = (shown: readonly Decoded[]): string =>
    [...groupBy(shown, faultOf)]
      .map(([fault, group]) => `${inWords(group.map(({ method = '' }) => method))}: ${fault}`)
      .join('; ') + share;
  return exchanges.length === 0 ? pass : fail({ exchanges, actual, field });
}

const resultType: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/result-type',
  spec: specLink(FIRST_MODERN, 'basic/index#resulttype'),
  summary: 'A modern result has no valid resultType, so clients discard it: zero tools, or a call that ran in vain.',
  expected: 'Every result has resultType, and a list, a read or a discovery also has ttlMs and cacheScope.',
  fix: 'Add resultType: "complete" to every result on the modern lane, with the cache hints where they are named.',
  judge: (trace) =>
    judgeResults(
      trace,
      modernResults(trace),
      (decoded) => {
        const type = decoded.result?.resultType;
        if (type === undefined) return `lacks ${inWords(['resultType', ...missingHints(decoded)])}`;
        const isKnown = CORE_RESULT_TYPES.includes(type) || (typeof type === 'string' && mayHaveExtensions(trace));
        return isKnown ? undefined : `has the unknown resultType ${quoted(asString(type) ?? typeof type)}`;
      },
      'resultType',
    ),
};

/** The cache scope of the page that handed out each cursor. */
const scopesByCursor = view(
  (trace) =>
    new Map(
      modernResults(trace)
        .filter(({ result }) => typeof result?.nextCursor === 'string')
        .map(({ method, result }) => [`${method} ${result?.nextCursor}`, result?.cacheScope]),
    ),
);

function cacheHintFault(trace: DecodedTrace, decoded: Decoded): string | undefined {
  const { ttlMs, cacheScope } = decoded.result ?? {};
  const missing = missingHints(decoded);
  if (missing.length > 0) return `lacks ${inWords(missing)}`;
  if (!Number.isInteger(ttlMs) || Number(ttlMs) < 0) return 'ttlMs is not an integer of 0 or more';
  if (!CACHE_SCOPES.includes(cacheScope)) return 'cacheScope is neither "public" nor "private"';
  const cursor = asString(decoded.params?.cursor);
  const before = cursor === undefined ? undefined : scopesByCursor(trace).get(`${decoded.method} ${cursor}`);
  return (before ?? cacheScope) === cacheScope ? undefined : 'cacheScope changes from one page to the next';
}

const cacheHints: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/cache-hints',
  spec: specLink(FIRST_MODERN, 'server/utilities/caching#cacheable-results'),
  summary: 'A cacheable result has no valid cache hints, so tools vanish when a host starts to check for them.',
  expected: 'ttlMs, an integer of 0 or more, and cacheScope, "public" or "private" and the same on every page.',
  fix: 'Add the hints to each result named. ttlMs: 0 with cacheScope: "private" is always safe.',
  judge: (trace) =>
    judgeResults(trace, modernResults(trace).filter(isCacheable), (one) => cacheHintFault(trace, one), 'ttlMs'),
};

/** The client capability that each kind of input request needs. */
const INPUT_CAPABILITY: ReadonlyMap<unknown, string> = new Map([
  ['elicitation/create', 'elicitation'],
  ['sampling/createMessage', 'sampling'],
  ['roots/list', 'roots'],
]);

function inputRequiredFault({ method = '', meta, result = {} }: Decoded): string | undefined {
  if (!NAME_SOURCE.has(method)) return `${method} may not ask for input`;
  if (result.inputRequests === undefined && result.requestState === undefined) {
    return `${method} asks for input with neither inputRequests nor requestState`;
  }
  const declared: JsonObject = asObject(meta?.[META.clientCapabilities]) ?? {};
  for (const request of Object.values(asObject(result.inputRequests) ?? {})) {
    const capability = INPUT_CAPABILITY.get(asObject(request)?.method);
    if (capability === undefined) return `${method} makes an input request of an unknown kind`;
    if (declared[capability] === undefined) return `${method} asks for ${capability}, which the client did not declare`;
  }
  return undefined;
}

const inputRequired: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/input-required',
  spec: specLink(FIRST_MODERN, 'basic/patterns/mrtr#server-requirements-basic-workflow'),
  summary: 'The server asks for input in a way that the client cannot answer.',
  expected: 'Only a call, a prompt or a read asks for input, with inputRequests or requestState, of a declared kind.',
  fix: "Read the client's capabilities from each request's _meta, and answer -32021 when one that is needed is absent.",
  judge: (trace) =>
    judgeModern(
      trace,
      ({ result, meta }) => result?.resultType === 'input_required' && meta !== undefined,
      'No result asked for input.',
      inputRequiredFault,
    ),
};

export const MODERN_RESULT_RULES = [resultType, cacheHints, inputRequired];
