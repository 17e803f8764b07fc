// Small runs, built by hand, for what does not need a real one.
import type { Finding } from '../../core/results/finding.ts';
import type { Cell, Run } from '../../core/results/run.ts';
import { verdictOf } from '../../lab/verdict.ts';
import { type Review, reviewRun } from '../../report/run/review.ts';

export function cell(id: string, outcome: Cell['outcome'] = 'works', more: Partial<Cell> = {}): Cell {
  const [client = '', deployment = ''] = id.split('/');
  const works = outcome === 'works' || outcome === 'degraded';
  return {
    client,
    deployment,
    outcome,
    asExpected: true,
    fails: false,
    expected: { outcomes: [outcome], basis: 'Both sides speak it.' },
    chance: false,
    version: works ? '2026-07-28' : undefined,
    journeys: outcome === 'not-run' ? 0 : 20,
    succeeded: works ? 20 : 0,
    lanes: [],
    instances: {},
    features: {},
    findings: [],
    repeat: `mcp-lab run --only ${id}`,
    ...more,
  };
}

/** A cell that is down to chance, with this many of 20 journeys succeeding. */
export function lucky(id: string, succeeded: number, more: Partial<Cell> = {}): Cell {
  const outcome = succeeded === 0 ? 'broken' : succeeded === 20 ? 'works' : 'intermittent';
  return cell(id, outcome, { chance: true, succeeded, ...more });
}

export function finding(more: Partial<Finding> = {}): Finding {
  return {
    rule: 'modern/result-type',
    level: 'violation',
    blame: 'server',
    summary: 'A result has no resultType.',
    expected: 'resultType',
    actual: 'tools/list lacks it',
    fix: 'Add it.',
    spec: 'https://modelcontextprotocol.io/specification/2026-07-28/basic',
    evidence: [],
    ...more,
  };
}

let minutes = 0;

/** Each is a minute later than the one before. Every deployment is one server of the same name. */
export function runOf(
  cells: Cell[],
  { only, sdk = 'sdk 1.0', ...more }: Partial<Run> & { only?: string; sdk?: string } = {},
): Run {
  const distinct = (key: 'client' | 'deployment') => [...new Set(cells.map((one) => one[key]))];
  const date = new Date(Date.UTC(2027, 0, 1, 0, minutes++)).toISOString();
  return {
    format: 1,
    kind: 'run',
    verdict: { status: 'ok', summary: 'Every cell is as expected.' },
    provenance: { date, seed: 1, balancer: 'embedded', seconds: 1, only, versions: { node: '20.19.0' } },
    findings: [],
    untested: [],
    clients: distinct('client').map((name) => ({ name, era: 'dual', sdk: 'client 1.0' })),
    servers: distinct('deployment').map((name) => ({ name, era: 'dual', sdk })),
    deployments: distinct('deployment').map((name) => ({
      name,
      group: 'server',
      instances: [{ name, server: name }],
      routing: [],
    })),
    cells,
    eras: [],
    deviations: [],
    observed: [],
    journeys: [],
    ...more,
  };
}

/** As `run` does it, earlier results included, which come back from a file. */
export function reviewed(run: Run, review: Partial<Review> = {}): Run {
  return JSON.parse(
    JSON.stringify(reviewRun(run, { lab: 'lab.yaml', verdictOf: (one) => verdictOf(one, []), ...review })),
  );
}

export const changed = ({ changes }: Run) => changes?.cells.map(({ kind, cell }) => `${kind} ${cell}`);
