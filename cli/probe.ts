import { type Probed, type ProbeOptions, probe } from '../clients/probe/probe.ts';
import { toHar } from '../core/capture/har.ts';
import { UsageError } from '../core/errors.ts';
import { probeView } from '../report/views/probe.ts';
import type { ExitCode } from './exit.ts';
import { emit } from './output.ts';
import type { OutputOptions } from './output-options.ts';
import { readTarget, type TargetOptions } from './target.ts';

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
  const [url, ...extra] = words;
  if (url === undefined || extra.length > 0) {
    throw new UsageError(
      'Give one URL, or a command after --, or --config FILE. For example: mcp-lab probe localhost:3000/mcp',
    );
  }
  return emitProbe(await probe(readTarget(url, options), limits), options);
}
