// What a trace shows of the server. A fleet may mix eras, so a rule first asks whose reply it is reading.
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { isSoundModern } from '../../flaws.ts';
import { asObject, stringsIn } from '../../jsonrpc.ts';
import { isRevision, laneOfVersion } from '../../protocol.ts';
import { isConclusive } from '../../replies.ts';
import { groupBy, selectedVersion, view, withMethod } from '../../views.ts';

export const NO_MODERN_LANE = 'No modern lane answered.';

export function isModernResult({ answered, result }: Decoded): boolean {
  return answered === 'modern' && result !== undefined;
}

/** The well-formed `server/discover` requests with which a client would detect the era. */
export const discoveries = view((trace) => withMethod(trace, 'server/discover').filter(isSoundModern));

/** What a server says that it supports, in a discovery or in refusing a version. */
export function advertisedIn({ method, result, error }: Decoded): string[] {
  return stringsIn(
    method === 'server/discover' && result ? result.supportedVersions : asObject(error?.data)?.supported,
  );
}

/** The modern versions on offer, where all of them are later than any that this lab knows. */
export const onlyLaterVersions = view((trace): string[] => {
  const offered = new Set(discoveries(trace).flatMap(advertisedIn));
  const modern = [...offered].filter((version) => laneOfVersion(version) === 'modern');
  return modern.some(isRevision) ? [] : modern.sort();
});

/** `throughout`: every reply to a modern request is the modern lane's. `partly`: other kinds of server answer too. */
function modernExtent(exchanges: readonly Decoded[]): 'throughout' | 'partly' | 'nowhere' {
  const sound = exchanges.filter((decoded) => isSoundModern(decoded) && isConclusive(decoded));
  if (!sound.some(isModernResult)) return 'nowhere';
  const isEven = sound.every(({ method, answered }) => method !== 'server/discover' || answered === 'modern');
  return isEven ? 'throughout' : 'partly';
}

/** The conclusive replies to modern requests that came from a server shown to have a modern lane. */
export const modernLane = view((trace): readonly Decoded[] => {
  const overall = modernExtent(trace);
  const instances = [...groupBy(trace, ({ exchange }) => exchange.instance)];
  const extents = new Map(instances.map(([name, exchanges]) => [name, modernExtent(exchanges)]));
  return trace.filter((decoded) => {
    if (decoded.asked !== 'modern' || decoded.method === 'initialize' || !isConclusive(decoded)) return false;
    const { instance } = decoded.exchange;
    const extent = instance === undefined ? overall : extents.get(instance);
    return extent === 'throughout' || (overall !== 'nowhere' && decoded.answered === 'modern');
  });
});

/** Those of them whose request was well formed. */
export const soundModern = view((trace) => modernLane(trace).filter(isSoundModern));

/** Every `initialize` on the legacy lane that drew a conclusive reply and named a version. */
export const proposals = view((trace) =>
  withMethod(trace, 'initialize').filter(
    (decoded) =>
      decoded.asked === 'legacy' &&
      decoded.version !== undefined &&
      // What is wrong on purpose may be the version, but nothing else.
      (decoded.exchange.deliberate === undefined || !isRevision(decoded.version)) &&
      decoded.sessionSent === undefined &&
      isConclusive(decoded) &&
      (decoded.response !== undefined || (decoded.status ?? 0) >= 400),
  ),
);

/** Whether a client can go on: the server selected its version or an older one. */
export function isAgreed(handshake: Decoded): boolean {
  const selected = selectedVersion(handshake);
  return selected !== undefined && selected <= (handshake.version ?? '');
}

export const acceptedProposals = view((trace) => proposals(trace).filter(({ result }) => result !== undefined));

/** Whether one proposal always drew one answer, so that all the handshakes may be read as one server's. */
export const negotiatesEvenly = view((trace) =>
  [...groupBy(proposals(trace), ({ version }) => version).values()].every(
    (tries) => new Set(tries.map((one) => `${selectedVersion(one)} ${one.sessionIssued === undefined}`)).size === 1,
  ),
);

/** For each address to which an HTTP+SSE stream told the client to post, the URL of that stream. */
export const sseStreams = view(
  (trace): ReadonlyMap<string, string> =>
    new Map(
      trace.flatMap(({ sseEndpoint: path, exchange: { request } }) =>
        path !== undefined && URL.canParse(path, request.url) ? [[new URL(path, request.url).href, request.url]] : [],
      ),
    ),
);

/** Whether it used Streamable HTTP. HTTP+SSE posts to an address that its stream gave, and has other statuses. */
export function isStreamable(trace: DecodedTrace, { exchange, sseEndpoint }: Decoded): boolean {
  const { url } = exchange.request;
  if (exchange.transport !== 'http' || sseEndpoint !== undefined) return false;
  return !sseStreams(trace).has(url) && !/[?&]session_?id=/i.test(url);
}

/** Requests after a handshake on the legacy lane, with a conclusive reply that no modern-only instance gave. */
export const legacyLane = view((trace) =>
  trace.filter(
    (decoded) =>
      decoded.asked === 'legacy' &&
      decoded.answered !== 'modern' &&
      decoded.method !== 'initialize' &&
      isConclusive(decoded) &&
      (decoded.exchange.transport === 'stdio' || isStreamable(trace, decoded)),
  ),
);

/** Whether the legacy lane served a request after a handshake. Without that control, a refusal proves nothing. */
export const legacyWorks = view(
  (trace) =>
    negotiatesEvenly(trace) &&
    acceptedProposals(trace).length > 0 &&
    legacyLane(trace).some(({ result, exchange }) => result !== undefined && exchange.deliberate === undefined),
);

/** Whether a reply is an error with one of these codes and, where a status is to be seen, this status. */
export function isRefusal({ status, error }: Decoded, expected: number, ...codes: number[]): boolean {
  return (status === undefined || status === expected) && codes.includes(error?.code ?? 0);
}
