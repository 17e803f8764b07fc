import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, program } from 'commander';
import { interruption } from '../cli/interrupt.ts';
import type { Figure } from './benchmark.ts';
import { BENCHMARKS } from './index.ts';

function meetsTarget({ value, atLeast = -Infinity, atMost = Infinity }: Figure): boolean {
  return value >= atLeast && value <= atMost;
}

function row(benchmark: string, figure: Figure): string {
  const { name, value, unit, atLeast, atMost } = figure;
  const target = atLeast !== undefined ? `at least ${atLeast}` : atMost !== undefined ? `at most ${atMost}` : '';
  const verdict = target && `${target}: ${meetsTarget(figure) ? 'met' : 'missed'}`;
  return `| ${benchmark} | ${name} | ${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${unit} | ${verdict} |`;
}

program.addArgument(
  new Argument('[names...]', 'the benchmarks to run; all by default').choices(Object.keys(BENCHMARKS)),
);
const chosen = program.parse().args;
const signal = interruption();

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
console.log('| Benchmark | Figure | Measured | Target |\n| --- | --- | --- | --- |');
for (const [name, load] of Object.entries(BENCHMARKS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  signal.throwIfAborted();
  const scratch = mkdtempSync(join(tmpdir(), 'mcp-lab-bench-'));
  try {
    const figures = await (await load()).default({ scratch, signal });
    for (const figure of figures) console.log(row(name, figure));
    if (!figures.every(meetsTarget)) process.exitCode = 1;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
