// What became of each header of a request: as the server reports it, or else as its reply implies.
import type { Decoded } from '../../core/decoder.ts';
import { headerValues } from '../../core/headers.ts';
import { asObject, asString, parseJson } from '../../core/jsonrpc.ts';
import { HEADER_MISMATCH, OK } from '../../core/outcome.ts';
import { HEADER } from '../../core/protocol.ts';
import { base64Payload } from '../../core/requests.ts';
import type { Fate, HeaderFate } from './records.ts';

/** `lane header` for each header that the server was seen to check. Only for those does acceptance prove arrival. */
export type Checked = string[];

function reportedFate(sent: string, arrived: readonly string[]): Fate {
  if (arrived.length === 0) return 'dropped';
  if (arrived.length > 1 || arrived[0]?.replace(/\s/g, '') === `${sent},${sent}`.replace(/\s/g, '')) return 'doubled';
  return arrived[0] === sent ? 'intact' : 'rewritten';
}

function inferredFate(name: string, { asked, answered, error }: Decoded, outcome: string, checked: Checked): Fate {
  if (outcome === HEADER_MISMATCH) {
    return String(error?.message).toLowerCase().includes(name.toLowerCase()) ? 'refused' : 'unknown';
  }
  const isOtherLane = answered !== undefined && answered !== asked;
  return outcome === OK && !isOtherLane && checked.includes(`${asked} ${name}`) ? 'intact' : 'unknown';
}

/** A proxy that takes part in a trace may replace the parent's id, but must keep the trace's. */
const traceIdOf = (traceparent: unknown): string | undefined => asString(traceparent)?.split('-')[1];

function traceFates({ meta, result }: Decoded): HeaderFate[] {
  if (meta?.traceparent === undefined) return [];
  const header = '_meta.traceparent';
  const block = Array.isArray(result?.content) ? asObject(result.content[0]) : undefined;
  const echoed = asObject(parseJson(asString(block?.text) ?? ''));
  const trace = echoed?.arrived === undefined ? undefined : asObject(echoed.trace);
  if (trace === undefined) return [{ header, basis: 'inferred', fate: 'unknown' }];
  const arrived = traceIdOf(trace.traceparent);
  const fate = arrived === undefined ? 'dropped' : arrived === traceIdOf(meta.traceparent) ? 'intact' : 'rewritten';
  return [{ header, basis: 'reported', fate }];
}

export function fatesOf(decoded: Decoded, outcome: string, checked: Checked): HeaderFate[] {
  const { request, arrived } = decoded.exchange;
  const fates = request.headers
    .filter(([name]) => /^mcp-/i.test(name))
    .map(([name, value]): HeaderFate => {
      const header = name !== HEADER.session && base64Payload(value) !== undefined ? `${name} (Base64)` : name;
      return arrived === undefined
        ? { header, basis: 'inferred', fate: inferredFate(name, decoded, outcome, checked) }
        : { header, basis: 'reported', fate: reportedFate(value, headerValues(arrived, name)) };
    });
  return [...fates, ...traceFates(decoded)];
}
