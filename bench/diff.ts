import { startServer } from '../test/support/servers.ts';
import type { Benchmark } from './benchmark.ts';
import { CLI, timeNode } from './measure.ts';

const benchmark: Benchmark = async () => {
  const builds = await Promise.all([startServer('dual-sessions'), startServer('dual-sessions')]);
  try {
    const { seconds, peakMiB, stdout } = await timeNode([CLI, 'diff', ...builds.map(({ url }) => url), '--json']);
    return [
      { name: 'Two dual-era builds', value: seconds, unit: 's', atMost: 1 },
      { name: 'Exchanges compared', value: JSON.parse(stdout).comparisons.length, unit: 'exchanges', atLeast: 25 },
      { name: 'Peak memory', value: peakMiB, unit: 'MiB' },
    ];
  } finally {
    await Promise.all(builds.map((build) => build.stop()));
  }
};

export default benchmark;
