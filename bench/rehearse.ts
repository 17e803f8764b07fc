// One plan as a user runs it: the whole process, with its servers and HAProxy.
import type { RehearseDocument } from '../core/results/rehearsal.ts';
import type { Benchmark, Figure } from './benchmark.ts';
import { CLI, timeNode } from './measure.ts';

const USUAL_STEP_CALLS = 720;
const STAGED = ['rehearse', '--old', 'legacy-2025-11-25', '--new', 'dual', '--plan', 'staged', '--balancer', 'haproxy'];

const rehearse: Benchmark = async () => {
  const figures: Figure[] = [];
  for (const scale of [1, 10]) {
    // A loss makes the command exit 1, which throws here.
    const args = [CLI, ...STAGED, '--json', '--step-calls', String(scale * USUAL_STEP_CALLS)];
    const { seconds, peakMiB, stdout } = await timeNode(args, scale === 1 ? 3 : 1);
    const { plans }: RehearseDocument = JSON.parse(stdout);
    const name = scale === 1 ? 'The staged plan on HAProxy' : 'The same with ten times the calls';
    figures.push(
      { name, value: seconds, unit: 's', ...(scale === 1 && { atMost: 15 }) },
      { name: `${name}: calls, none lost`, value: plans[0]?.calls ?? 0, unit: 'calls', atLeast: 5000 },
      { name: `${name}: peak memory`, value: peakMiB, unit: 'MiB' },
    );
  }
  return figures;
};

export default rehearse;
