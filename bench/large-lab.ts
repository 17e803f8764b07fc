import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Run } from '../core/results/run.ts';
import type { Benchmark, Figure } from './benchmark.ts';
import { CLI, timeNode } from './measure.ts';

/** Each instance is a server of its own, so it is also probed and walked alone. One fleet holds them all. */
function labOf(instances: number): string {
  const names = Array.from({ length: instances }, (_, index) => `s${index + 1}`);
  const isLegacy = (index: number): boolean => index % 2 === 0;
  const pools = {
    modern: { servers: names.filter((_, index) => !isLegacy(index)) },
    legacy: { servers: names.filter((_, index) => isLegacy(index)), policy: 'sticky' },
  };
  const servers = names.map((name, index) => [name, { builtin: isLegacy(index) ? 'legacy-2025-11-25' : 'dual' }]);
  const routes = [{ era: 'modern', pool: 'modern' }, { pool: 'legacy' }];
  return stringify({ servers: Object.fromEntries(servers), deployments: { all: { pools, routes } } });
}

const largeLab: Benchmark = async ({ scratch }) => {
  const figures: Figure[] = [];
  const secondsPerCell: number[] = [];
  for (const instances of [5, 50]) {
    writeFileSync(join(scratch, 'lab.yaml'), labOf(instances));
    const args = [CLI, 'run', '--lab', 'lab.yaml', '--stages', 'matrix', '--json'];
    const { seconds, stdout } = await timeNode(args, 1, { cwd: scratch });
    const { cells }: Run = JSON.parse(stdout);
    figures.push({ name: `${instances} instances, ${cells.length} cells`, value: seconds, unit: 's' });
    secondsPerCell.push(seconds / cells.length);
  }
  const [small = 0, large = 0] = secondsPerCell;
  return [
    ...figures,
    { name: 'Time for each cell, 50 instances over 5', value: large / small, unit: 'times', atMost: 1 },
  ];
};

export default largeLab;
