import { toHar } from '../core/capture/har.ts';
import { UsageError } from '../core/errors.ts';
import type { ScenarioName } from '../core/results/load.ts';
import { loadEndpoint } from '../lab/load/endpoint.ts';
import { loadView } from '../report/views/load.ts';
import type { ExitCode } from './exit.ts';
import { emit } from './output.ts';
import type { OutputOptions } from './output-options.ts';
import { readTarget, type TargetOptions } from './target.ts';

interface Options extends TargetOptions, OutputOptions {
  scenario?: ScenarioName[];
  duration: number;
  vus: number;
  rate?: number | 'max';
  timeout?: number;
}

export async function runLoad(url: string, options: Options, signal: AbortSignal): Promise<ExitCode> {
  const { scenario: scenarios, duration: seconds, vus, rate, timeout: timeoutSeconds } = options;
  if (seconds < 1) throw new UsageError('--duration is at least 1 second, which is the shortest that k6 runs.');
  const onStart = (name: ScenarioName): void => void process.stderr.write(`Running ${name} for ${seconds} s…\n`);
  const pace = { seconds, vus, rate, timeoutSeconds };
  const { document, trace } = await loadEndpoint(readTarget(url, options), { ...pace, scenarios, signal, onStart });
  return emit(document, loadView, options, { couldNotTell: document.couldNotTell, har: () => toHar(trace) });
}
