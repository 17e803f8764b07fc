import { hasMixedEras } from '../census/eras.ts';
import type { DecodedTrace } from '../decoder.ts';
import { isSoundModern } from '../flaws.ts';
import { asObject, asString, isResponse, type JsonObject, stringsIn } from '../jsonrpc.ts';
import { isRevision, laneOfVersion, META } from '../protocol.ts';
import type { ProbeResult } from '../results/probe.ts';
import { blindEchoes } from '../rules/server/negotiation.ts';
import { acceptedProposals, advertisedIn, discoveries, isModernResult } from '../rules/server/seen.ts';
import { view } from '../views.ts';

export type Profile = Pick<ProbeResult, 'transport' | 'era' | 'versions' | 'advertised' | 'server'>;

/** The results of `initialize` that came over HTTP+SSE, where they arrive on the stream and not as a reply. */
export const sseHandshakes = view((trace): JsonObject[] =>
  trace
    .filter(({ sseEndpoint }) => sseEndpoint !== undefined)
    .flatMap(({ received }) => received.filter(isResponse))
    .map(({ result }) => asObject(result) ?? {})
    .filter(({ protocolVersion }) => typeof protocolVersion === 'string'),
);

function transportOf(trace: DecodedTrace): Profile['transport'] {
  if (trace[0]?.exchange.transport === 'stdio') return 'stdio';
  const isSseOnly = trace.some(({ sseEndpoint }) => sseEndpoint) && !trace.some(({ result }) => result);
  return isSseOnly ? 'http+sse' : 'streamable-http';
}

function serverOf(info: unknown): Profile['server'] {
  const { name, version } = asObject(info) ?? {};
  return typeof name === 'string' ? { name, version: asString(version) ?? '' } : undefined;
}

/** The era and versions that a trace proves, beside what the server only claims. */
export function profileOf(trace: DecodedTrace): Profile {
  const handshakes = [...acceptedProposals(trace).map(({ result = {} }) => result), ...sseHandshakes(trace)];
  const modernReplies = trace.filter((decoded) => decoded.answered === 'modern' && isSoundModern(decoded));
  const isLegacy = handshakes.length > 0 || trace.some(({ sseEndpoint }) => sseEndpoint !== undefined);
  const isModern = modernReplies.length > 0;
  const selected = blindEchoes(trace).length > 0 ? [] : stringsIn(handshakes.map((one) => one.protocolVersion));
  const proven = [
    ...selected.filter((version) => laneOfVersion(version) === 'legacy'),
    ...modernReplies.filter(isModernResult).map(({ version }) => version),
  ];
  const modernInfo = asObject(discoveries(trace).find(isModernResult)?.result?._meta)?.[META.serverInfo];
  const single = isModern ? (isLegacy ? 'dual' : 'modern') : isLegacy ? 'legacy' : 'unknown';
  return {
    transport: transportOf(trace),
    era: hasMixedEras(trace) ? 'mixed' : single,
    versions: [...new Set(proven.filter(isRevision))].sort(),
    advertised: [...new Set(trace.flatMap(advertisedIn))].sort(),
    server: serverOf(modernInfo) ?? serverOf(handshakes[0]?.serverInfo),
  };
}
