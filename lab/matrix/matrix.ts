import pLimit from 'p-limit';
import picomatch from 'picomatch';
import { UsageError } from '../../core/errors.ts';
import type { Cell, Run, RunDeployment } from '../../core/results/run.ts';
import { likelyIntent } from '../file/yaml.ts';
import type { LabDeployment, LabServer } from '../lab.ts';
import type { Entrance } from '../launch/launcher.ts';
import { idOf } from './cell.ts';
import { clientsOf, type MatrixClient } from './clients.ts';
import type { MatrixContext } from './context.ts';
import { type Row, walkRow } from './deployment.ts';
import { type EraSample, eraGrid } from './eras.ts';
import { routingInWords } from './routing-words.ts';
import { type Surveyed, survey } from './survey.ts';

const PROBES_AT_ONCE = 10;
const DEPLOYMENTS_AT_ONCE = 4;

export type Matrix = Pick<Run, 'clients' | 'servers' | 'deployments' | 'cells' | 'eras'>;
export type Progress = (stage: string, done: number, total: number) => void;

export interface MatrixOptions {
  /** A glob of `client/deployment`. One without a slash matches either part. */
  only: string | undefined;
  /** Without cells, the servers are still probed, since the other stages need their eras. */
  hasCells: boolean;
  balancer: string;
  progress: Progress;
}

type Chosen = Omit<Row, 'surveys'>;

function choose(clients: MatrixClient[], deployments: LabDeployment[], only = '**'): Chosen[] {
  const matches = picomatch(only, { nocase: true });
  const isChosen = (client: string, deployment: string): boolean =>
    only.includes('/') ? matches(idOf(client, deployment)) : matches(client) || matches(deployment);
  const rows = deployments
    .map((deployment) => ({
      deployment,
      clients: clients.filter((one) => isChosen(one.summary.name, deployment.name)),
    }))
    .filter((row) => row.clients.length > 0);
  if (rows.length > 0) return rows;
  const [clientNames, names] = [clients.map(({ summary }) => summary.name), deployments.map(({ name }) => name)];
  const ids = only.includes('/') ? names.flatMap((name) => clientNames.map((client) => idOf(client, name))) : [];
  const hint = likelyIntent(only, ids.length > 0 ? ids : [...names, ...clientNames]);
  throw new UsageError(`--only ${only} matches no cell. A cell is CLIENT/DEPLOYMENT.${hint}`);
}

function summaryOf(
  { name, group, about, specimen, direct, routing, replicas }: LabDeployment,
  balancer: string,
): RunDeployment {
  const path = direct ? { routing: [] } : { balancer, routing: routingInWords(routing) };
  return { name, group, about, specimen: specimen || undefined, instances: replicas, ...path };
}

/** The cells of servers alone in which both sides share a transport and, if they share an era, a version. */
function eraSamples(row: Row, cells: readonly Cell[]): EraSample[] {
  const server = row.surveys.get(row.deployment.name)?.profile;
  if (row.deployment.group !== 'server' || row.deployment.specimen || server === undefined) return [];
  return row.clients.flatMap(({ profile: client }, index) => {
    const { outcome, expected } = cells[index] as Cell;
    const areOpposed = client.era !== server.era && ![client.era, server.era].includes('dual');
    const isDecidedByEra = areOpposed || (expected.outcomes.join() === 'works' && expected.deviation === undefined);
    return isDecidedByEra && outcome !== 'not-run' ? [{ client: client.era, server: server.era, outcome }] : [];
  });
}

async function counting<Item, Result>(
  items: readonly Item[],
  atOnce: number,
  work: (item: Item) => Promise<Result>,
  report: (done: readonly Item[]) => void,
): Promise<Result[]> {
  const limit = pLimit(atOnce);
  const done: Item[] = [];
  report(done);
  const turn = async (item: Item): Promise<Result> => {
    const result = await work(item);
    done.push(item);
    report(done);
    return result;
  };
  return Promise.all(items.map((item) => limit(turn, item)));
}

async function walkRows(rows: Row[], context: MatrixContext, progress: Progress): Promise<Cell[][]> {
  const entrances = await context.launcher.expose(rows.map((row) => row.deployment));
  const cellsIn = (some: readonly Row[]): number => some.reduce((sum, row) => sum + row.clients.length, 0);
  return counting(
    rows,
    DEPLOYMENTS_AT_ONCE,
    (row) => walkRow(row, entrances.get(row.deployment.name) as Entrance, context),
    (done) => progress('matrix', cellsIn(done), cellsIn(rows)),
  );
}

/** Probes each server, then walks every chosen client against every chosen deployment. */
export async function walkMatrix(context: MatrixContext, options: MatrixOptions): Promise<Matrix> {
  const { lab, launcher } = context;
  const { only, hasCells, balancer, progress } = options;
  const chosen = choose(clientsOf(lab), lab.deployments, only);
  const clients = [...new Set(chosen.flatMap((row) => row.clients))];
  const names = [...new Set(chosen.flatMap(({ deployment }) => deployment.replicas.map(({ server }) => server)))];
  try {
    const surveyed = await counting(
      names,
      PROBES_AT_ONCE,
      (name) => survey(lab.servers.get(name) as LabServer, context, only === undefined),
      (done) => progress('servers', done.length, names.length),
    );
    const surveys = new Map(surveyed.map((each: Surveyed) => [each.summary.name, each]));
    const rows = hasCells ? chosen.map((row) => ({ ...row, surveys })) : [];
    for (const { own, notRun } of hasCells ? clients : []) if (own && !notRun) await launcher.prepare(own);
    const cells = hasCells ? await walkRows(rows, context, progress) : [];
    await launcher.checkAlive();
    return {
      clients: clients.map(({ summary }) => summary),
      servers: surveyed.map(({ summary }) => summary),
      deployments: chosen.map(({ deployment }) => summaryOf(deployment, balancer)),
      cells: cells.flat(),
      eras: eraGrid(rows.flatMap((row, index) => eraSamples(row, cells[index] ?? []))),
    };
  } finally {
    await Promise.all(clients.map(({ walker }) => walker.close()));
  }
}
