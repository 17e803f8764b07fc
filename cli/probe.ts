import { type Probed, type ProbeOptions, probe } from '../clients/probe/probe.ts';
import { toHar } from '../core/capture/har.ts';
import { UsageError } from '../core/errors.ts';
import { probeView } from '../report/views/probe.ts';
import type { ExitCode } from './exit.ts';
import { emit } from './output.ts';
import type { OutputOptions } from './output-options.ts';
import { readCall, readHeaders, readTarget, refuseStdioHeaders, type TargetOptions } from './target.ts';

const USAGE = `Give one URL, or a command after --, or a host's configuration:
  mcp-lab probe http://localhost:3000/mcp
  mcp-lab probe -- node server.js
  mcp-lab probe --config mcp.json`;

export interface ProbeCommandOptions extends TargetOptions, OutputOptions {
  config?: string;
  samples?: number;
  timeout?: number;
  idle?: number;
}

export function emitProbe({ result, trace }: Probed, options: OutputOptions): Promise<ExitCode> {
  return emit(result, probeView, options, { couldNotTell: result.couldNotTell, har: () => toHar(trace) });
}

export async function probeCommand(
  words: string[],
  options: ProbeCommandOptions,
  signal: AbortSignal,
): Promise<ExitCode> {
  const { samples, timeout, idle } = options;
  const limits: ProbeOptions = { samples, timeoutMs: timeout && timeout * 1000, idleMs: idle && idle * 1000, signal };
  const [first, ...rest] = words;
  if (options.config !== undefined) {
    if (rest.length > 0) throw new UsageError('After --config FILE, name at most one of its servers.');
    return (await import('./probe-config.ts')).probeConfig(options.config, first, options, limits);
  }
  const isCommand = process.argv.at(-words.length - 1) === '--';
  if (first === undefined || (rest.length > 0 && !isCommand)) throw new UsageError(USAGE);
  if (!isCommand) return emitProbe(await probe(readTarget(first, options), limits), options);
  refuseStdioHeaders(readHeaders(options));
  const { probeStdio } = await import('../clients/probe/stdio.ts');
  return emitProbe(await probeStdio({ command: first, args: rest, call: readCall(options) }, limits), options);
}
