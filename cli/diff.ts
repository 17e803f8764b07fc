import { toHar } from '../core/capture/har.ts';
import { diff } from '../lab/diff/diff.ts';
import type { TestCase } from '../report/junit.ts';
import { diffView } from '../report/views/diff.ts';
import type { ExitCode } from './exit.ts';
import { emit } from './output.ts';
import type { OutputOptions } from './output-options.ts';
import { readTarget, type TargetOptions } from './target.ts';

interface Options extends OutputOptions, TargetOptions {
  ignore?: string[];
  conformance?: boolean;
  timeout?: number;
}

export async function runDiff(
  oldUrl: string,
  newUrl: string,
  options: Options,
  signal: AbortSignal,
): Promise<ExitCode> {
  const { ignore: ignored, conformance, timeout } = options;
  const { result, trace } = await diff(readTarget(oldUrl, options), readTarget(newUrl, options), {
    ignored,
    conformance,
    timeoutMs: timeout && timeout * 1000,
    signal,
  });
  // The exchanges that differ are one finding, which --accept can then cover.
  const cases = result.comparisons
    .filter(({ differences }) => differences.length === 0)
    .map(({ exchange }): TestCase => ({ suite: 'legacy lane', name: exchange, status: 'passed' }));
  return emit(result, diffView, options, { couldNotTell: result.couldNotTell, cases, har: () => toHar(trace()) });
}
