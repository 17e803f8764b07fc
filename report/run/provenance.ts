import type { Run } from '../../core/results/run.ts';
import { type Block, code, facts, type Text, table } from '../blocks.ts';
import { dateText } from './cells.ts';

export function provenanceBlocks({ provenance }: Run): Block[] {
  const { date, commit, seed, balancer, seconds, only, versions } = provenance;
  const pairs: [string, Text | undefined][] = [
    ['Date', dateText(date)],
    ['Commit', commit && code(commit)],
    ['Only the cells', only && code(only)],
    ['Balancer', balancer],
    ['Seed', String(seed)],
    ['Took', `${seconds.toFixed(1)} s`],
  ];
  return [
    facts(pairs.filter((pair): pair is [string, Text] => pair[1] !== undefined)),
    table(
      ['Part', 'Version'],
      Object.entries(versions).map(([name, version]) => [code(name), version]),
    ),
  ];
}
