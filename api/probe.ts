import { MOST_SAMPLES, MOST_WAIT_SECONDS, positive } from '../cli/numbers.ts';
import { checkedHeader, readUrl, refuseStdioHeaders } from '../cli/target.ts';
import { probe as probeUrl } from '../clients/probe/probe.ts';
import { probeStdio } from '../clients/probe/stdio.ts';
import { CouldNotTell } from '../core/errors.ts';
import type { ProbeResult } from '../core/results/probe.ts';

export interface StdioServer {
  command: string;
  args?: readonly string[];
  cwd?: string;
  /** Added to this process's environment. */
  env?: Record<string, string>;
}

export interface ProbeOptions {
  /** Sent with each HTTP request, and kept out of the result. */
  headers?: Record<string, string>;
  /** A tool that is safe to call. Without it, none is called. */
  call?: { tool: string; arguments?: Record<string, unknown> };
  /** Fresh connections on each lane for the fleet census. */
  samples?: number;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/**
 * Judges an endpoint or a stdio command. It rejects with `CouldNotTell` where the server could not be judged, so that
 * a server that is down never passes a test by having no findings.
 */
export async function probe(server: string | URL | StdioServer, options: ProbeOptions = {}): Promise<ProbeResult> {
  const { headers = {}, call: named, ...limits } = options;
  const call = named && { tool: named.tool, arguments: named.arguments ?? {} };
  const lines = Object.entries(headers).map(([name, value]) => checkedHeader(name, value));
  const isUrl = typeof server === 'string' || server instanceof URL;
  if (!isUrl) refuseStdioHeaders(lines);
  if (limits.samples !== undefined) positive('samples', { whole: true, most: MOST_SAMPLES })(limits.samples);
  if (limits.timeoutMs !== undefined) positive('timeoutMs', { most: MOST_WAIT_SECONDS * 1000 })(limits.timeoutMs);
  const { result } = isUrl
    ? await probeUrl({ url: readUrl(String(server)), headers: lines, call }, limits)
    : await probeStdio({ ...server, call }, limits);
  if (result.couldNotTell !== undefined) throw new CouldNotTell(result.couldNotTell);
  return result;
}
