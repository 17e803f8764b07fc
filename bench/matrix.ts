import { availableParallelism } from 'node:os';
import type { Run } from '../core/results/run.ts';
import { loadLab } from '../lab/file/load.ts';
import { openLauncher } from '../lab/launch/open.ts';
import type { Benchmark } from './benchmark.ts';
import { CLI, timeNode } from './measure.ts';
import { peer } from './peers.ts';

const INSPECTOR_LOOPS = 10;

/** Each loop is connect, call and close, which is less than a journey. There is a loop on every core. */
async function inspectorCallsPerSecond(signal: AbortSignal): Promise<number> {
  const inspector = peer('mcp-inspector');
  const launcher = openLauncher(loadLab(), { signal });
  try {
    const { url } = await launcher.instance({ name: 'dual-1', server: 'dual' });
    const args = [inspector, '--cli', url, '--transport', 'http', '--method', 'tools/call', '--tool-name', 'echo'];
    const startedAt = performance.now();
    const loops = await Promise.all(
      Array.from({ length: availableParallelism() }, () =>
        timeNode([...args, '--tool-arg', 'text=hi'], INSPECTOR_LOOPS),
      ),
    );
    if (!loops.every(({ stdout }) => stdout.includes('dual-1')))
      throw new Error('The Inspector did not call the tool.');
    return (loops.length * INSPECTOR_LOOPS * 1000) / (performance.now() - startedAt);
  } finally {
    await launcher.close();
  }
}

/** The whole command counts: starting the servers, probing them, judging, and writing the report. */
const matrix: Benchmark = async ({ scratch, signal }) => {
  const inspector = await inspectorCallsPerSecond(signal);
  const { seconds, peakMiB, stdout } = await timeNode([CLI, 'run', '--stages', 'matrix', '--json'], 3, {
    cwd: scratch,
  });
  const { cells }: Run = JSON.parse(stdout);
  const perSecond = cells.reduce((sum, { journeys }) => sum + journeys, 0) / seconds;
  return [
    { name: `The matrix of ${cells.length} cells`, value: seconds, unit: 's', atMost: 30 },
    { name: 'Peak memory, all processes', value: (peakMiB * 2 ** 20) / 1e9, unit: 'GB', atMost: 2 },
    { name: 'Journeys', value: perSecond, unit: 'a second' },
    { name: 'Looping the Inspector CLI on every core', value: inspector, unit: 'a second' },
    { name: 'Journeys for each Inspector call', value: perSecond / inspector, unit: 'times', atLeast: 10 },
  ];
};

export default matrix;
