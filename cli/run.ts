import { existsSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { quote } from 'shell-quote';
import { Redactor } from '../core/capture/redact.ts';
import { UsageError } from '../core/errors.ts';
import { BUILTIN_LAB, labOfUrl } from '../lab/file/load.ts';
import { likelyIntent } from '../lab/file/yaml.ts';
import type { Lab } from '../lab/lab.ts';
import { openOutput, RESULTS } from '../lab/output.ts';
import { runLab } from '../lab/run.ts';
import { STAGES } from '../lab/stages/index.ts';
import { verdictOf } from '../lab/verdict.ts';
import type { BalancerKind } from '../lb/kinds.ts';
import { terminalOf } from '../report/layout.ts';
import { printable } from '../report/printable.ts';
import { resultsText, runFiles } from '../report/run/files.ts';
import { readPrevious, readResults } from '../report/run/read.ts';
import { reviewRun } from '../report/run/review.ts';
import { runToTerminal } from '../report/run/terminal.ts';
import { packagePath } from '../system/paths.ts';
import { EXIT_OF_VERDICT, type ExitCode } from './exit.ts';
import { readLab } from './lab-options.ts';
import type { OutputOptions } from './output-options.ts';
import { progressLine } from './progress.ts';
import { readTarget, type TargetOptions } from './target.ts';

export interface RunCommandOptions extends TargetOptions, OutputOptions {
  lab?: string;
  url?: string;
  only?: string;
  balancer: BalancerKind;
  out: string;
  baseline?: string;
  stages?: string;
  skip?: string;
  seed?: number;
  timeout?: number;
  attach?: boolean;
}

function stagesOf({ stages, skip, only, url }: RunCommandOptions): string[] {
  const all = ['matrix', ...Object.keys(STAGES)];
  const named = (list = ''): string[] => {
    const names = list
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    const unknown = names.find((name) => !all.includes(name));
    if (unknown) throw new UsageError(`There is no stage "${unknown}".${likelyIntent(unknown, all)}`);
    return names;
  };
  // Nobody who gives a URL expects it to be put under load.
  const byDefault = (only ?? url) === undefined ? all : ['matrix'];
  const skipped = named(skip);
  const chosen = (stages === undefined ? byDefault : named(stages)).filter((name) => !skipped.includes(name));
  if (chosen.length === 0) throw new UsageError('That leaves no stage to run.');
  return chosen;
}

function redactedUrl(lab: Lab): string {
  const [server] = lab.servers.values();
  return new Redactor(server ?? {}).url(server?.url ?? '');
}

/** What tells this lab's history from another's, in any checkout and inside Compose. */
function identityOf({ url, lab: file }: RunCommandOptions, lab: Lab): string {
  return url === undefined ? relative('.', file ?? 'lab.yaml') : redactedUrl(lab);
}

/** The same command again, with its credentials left out. */
function commandOf(
  { lab, url, balancer, header = [], bearerEnv, call, timeout }: RunCommandOptions,
  loaded: Lab,
): string {
  const redactor = new Redactor(...loaded.servers.values());
  const option = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [name, value]);
  // In a clone, nothing has put mcp-lab on the PATH.
  const program = relative('.', packagePath('')) === '' ? ['node', 'dist/mcp-lab.js'] : ['mcp-lab'];
  return quote([
    ...[...program, 'run', ...option('--lab', lab)],
    ...option('--url', url && redactedUrl(loaded)),
    ...option('--balancer', balancer === 'embedded' ? undefined : balancer),
    ...header.flatMap((line) => ['-H', `${line.split(':')[0]}: [redacted]`]),
    ...option('--bearer-env', bearerEnv),
    ...option('--call', call && redactor.text(call)),
    ...option('--timeout', timeout?.toString()),
  ]).replaceAll('\\:', ':');
}

const tell = (note: string): unknown => process.stderr.write(`${printable(note)}\n`);

function overlooksOwnLab({ lab, url }: RunCommandOptions): boolean {
  return (lab ?? url) === undefined && existsSync('lab.yaml') && realpathSync('lab.yaml') !== BUILTIN_LAB;
}

export async function run(options: RunCommandOptions, signal: AbortSignal): Promise<ExitCode> {
  const { out, json, verbose, timeout } = options;
  const stages = stagesOf(options);
  const lab = options.url === undefined ? readLab(options) : labOfUrl(readTarget(options.url, options));
  const acceptances = [...lab.accept, ...(options.acceptances ?? [])];
  const command = commandOf(options, lab);
  const baseline = options.baseline === undefined ? undefined : readResults(options.baseline);
  const output = openOutput(out);
  const progress = progressLine(process.stderr);
  try {
    const timeoutMs = timeout && timeout * 1000;
    const how = {
      ...options,
      stages,
      isNamed: options.stages !== undefined,
      command,
      timeoutMs,
      signal,
      progress: progress.show,
      save: output.save,
    };
    const { run: judged, obstacles } = await runLab(lab, how);
    const identity = identityOf(options, lab);
    let result = judged;
    // A run that reached nothing has nothing to put in place of the earlier results.
    const isWorthKeeping = judged.servers.some(({ notRun }) => notRun === undefined) || obstacles.length === 0;
    if (isWorthKeeping) {
      await output.publish(() => {
        const review = { lab: identity, previous: readPrevious(out), baseline, acceptances };
        result = reviewRun(judged, { ...review, verdictOf: (reviewed) => verdictOf(reviewed, obstacles) });
        for (const [name, text] of Object.entries({ ...runFiles(result), [RESULTS]: resultsText(result) })) {
          output.save(name, text);
        }
      }, signal);
    }
    process.stdout.write(json ? resultsText(result) : runToTerminal(result, terminalOf(process.stdout, verbose)));
    if (isWorthKeeping) tell(`The report: ${join(out, 'index.html')}`);
    else if (json) tell(`mcp-lab: ${result.verdict.summary}`);
    if (overlooksOwnLab(options)) tell('That was the built-in lab. To run the one in this folder: --lab lab.yaml');
    return EXIT_OF_VERDICT[result.verdict.status];
  } finally {
    progress.clear();
    output.close();
  }
}
