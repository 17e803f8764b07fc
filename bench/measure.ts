import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ChildOptions, describeExit, startChild } from '../system/child.ts';
import { packagePath } from '../system/paths.ts';
import { requireProgram } from '../system/programs.ts';

export const CLI = packagePath('dist/mcp-lab.js');
const SAMPLE_MS = 20;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

/** The resident memory of a process and all its descendants, from Linux's /proc. */
export function residentMiB(pid: number): number {
  try {
    const kibibytes = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
    const children = readdirSync(`/proc/${pid}/task`)
      .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' '))
      .filter(Boolean);
    return children.reduce((sum, child) => sum + residentMiB(Number(child)), kibibytes / 1024);
  } catch {
    // It ended between two reads.
    return 0;
  }
}

export interface Cost {
  seconds: number;
  peakMiB: number;
  stdout: string;
}

export interface TimeOptions extends ChildOptions {
  /** The exit codes that mean the work was done. */
  accept?: readonly number[];
}

/** Times a whole process, and samples the memory of it and its descendants. */
async function timeProcess(command: string, { accept = [0], ...options }: TimeOptions): Promise<Cost> {
  const startedAt = performance.now();
  const child = startChild(command, options);
  child.process.stdin.end();
  const chunks: Buffer[] = [];
  child.process.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
  let peakMiB = 0;
  const sampler = setInterval(() => {
    peakMiB = Math.max(peakMiB, residentMiB(child.process.pid ?? 0));
  }, SAMPLE_MS);
  const exit = await child.exited.finally(() => clearInterval(sampler));
  const seconds = (performance.now() - startedAt) / 1000;
  if (exit.code === null || !accept.includes(exit.code)) {
    throw new Error(`${[command, ...(options.args ?? [])].join(' ')} ${describeExit(exit)}:\n${child.lastOutput()}`);
  }
  return { seconds, peakMiB, stdout: Buffer.concat(chunks).toString() };
}

/** The median time and highest peak of some runs of a Node program, on the Node that runs the benchmark. */
export async function timeNode(args: readonly string[], runs = 5, options: TimeOptions = {}): Promise<Cost> {
  const costs: Cost[] = [];
  for (let run = 0; run < runs; run++) costs.push(await timeProcess(process.execPath, { ...options, args }));
  return {
    seconds: median(costs.map(({ seconds }) => seconds)),
    peakMiB: Math.max(...costs.map(({ peakMiB }) => peakMiB)),
    stdout: costs.at(-1)?.stdout ?? '',
  };
}

/** The requests per second of a k6 script. It throws if a threshold of the script's fails. */
export async function k6Rate(source: string, scratch: string): Promise<number> {
  const [script, summary] = [join(scratch, 'bare.js'), join(scratch, 'bare.json')];
  writeFileSync(script, source);
  const args = ['run', '--quiet', '--no-usage-report', '--address=', `--summary-export=${summary}`, script];
  await timeProcess(requireProgram('k6'), { args });
  return JSON.parse(readFileSync(summary, 'utf8')).metrics.http_reqs.rate;
}
