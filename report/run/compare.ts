import type { Change, Sighting } from '../../core/results/changes.ts';
import type { Cell, Run } from '../../core/results/run.ts';
import { chanceOfGap } from '../../core/statistics.ts';
import { cellId, outcomeText } from './cells.ts';

/** How often an unchanged lab may report any change in a rate, over all of its cells together. */
const FALSE_ALARMS = 0.001;
const WORST_FIRST = ['broken', 'refused', 'intermittent', 'degraded', 'works'];

/** How each cell that ran came out, with the versions of the parts that it was made of. */
export function sightingsOf({ cells, clients, servers, deployments, provenance }: Run): Map<string, Sighting> {
  const clientSdks = new Map(clients.map(({ name, sdk }) => [name, sdk]));
  const serverSdks = new Map(servers.map(({ name, sdk }) => [name, sdk]));
  const byName = new Map(deployments.map((deployment) => [deployment.name, deployment]));
  const versionOf = (program: string): string | undefined =>
    Object.entries(provenance.versions).find(([name]) => name.toLowerCase() === program)?.[1];
  const common = { Node: versionOf('node'), 'mcp-lab': versionOf('mcp-lab'), commit: provenance.commit };

  function sighting({ client, deployment, outcome, chance, version, journeys, succeeded, features }: Cell): Sighting {
    const { instances = [], balancer } = byName.get(deployment) ?? {};
    const parts = [
      [`client ${client}`, clientSdks.get(client)],
      ...instances.map(({ server }) => [`server ${server}`, serverSdks.get(server)]),
      ['balancer', balancer && `${balancer} ${versionOf(balancer) ?? ''}`.trim()],
      ...Object.entries(common),
    ];
    const working = Object.keys(features).filter((feature) => features[feature] === 'works');
    const versions = Object.fromEntries(parts.filter(([, value]) => value !== undefined));
    return { outcome, chance, version, journeys, succeeded, working, versions };
  }
  return new Map(cells.filter(({ outcome }) => outcome !== 'not-run').map((cell) => [cellId(cell), sighting(cell)]));
}

type Verdict = Omit<Change, 'versions'> | 'within-chance' | 'same';

const moved = (isWorse: boolean, summary: string): Verdict => ({ kind: isWorse ? 'regression' : 'fix', summary });
const isDownToChance = ({ chance, outcome }: Sighting): boolean => chance || outcome === 'intermittent';

function compareExactly(before: Sighting, after: Sighting): Verdict {
  const rise = WORST_FIRST.indexOf(after.outcome) - WORST_FIRST.indexOf(before.outcome);
  if (rise !== 0) return moved(rise < 0, `${outcomeText(before)} → ${outcomeText(after)}`);
  const lost = before.working.filter((feature) => !after.working.includes(feature));
  if (lost.length > 0) return moved(true, `no longer has ${lost.join(', ')}`);
  if (before.version && after.version && before.version !== after.version) {
    return moved(after.version < before.version, `negotiates ${before.version} → ${after.version}`);
  }
  const gained = after.working.filter((feature) => !before.working.includes(feature));
  return gained.length > 0 ? moved(false, `now has ${gained.join(', ')}`) : 'same';
}

/** Only the rate counts: luck alone turns such a cell from intermittent to broken, or changes its commonest version. */
function compareRates(before: Sighting, after: Sighting, threshold: number): Verdict {
  const gap = after.succeeded * before.journeys - before.succeeded * after.journeys;
  if (chanceOfGap([before.succeeded, before.journeys], [after.succeeded, after.journeys]) < threshold) {
    return moved(gap < 0, `${outcomeText(before)} → ${outcomeText(after)}`);
  }
  return gap === 0 && before.outcome === after.outcome ? 'same' : 'within-chance';
}

export interface Comparison {
  compared: number;
  withinChance: number;
  changes: Map<string, Change>;
}

/** Compares the cells that ran both times. The more of them are down to chance, the further each has to move. */
export function compare(earlier: ReadonlyMap<string, Sighting>, now: ReadonlyMap<string, Sighting>): Comparison {
  const pairs = [...now].flatMap(([id, after]) => {
    const before = earlier.get(id);
    return before ? [{ id, before, after }] : [];
  });
  const threshold = FALSE_ALARMS / Math.max(1, pairs.filter(({ before }) => isDownToChance(before)).length);
  const comparison: Comparison = { compared: pairs.length, withinChance: 0, changes: new Map() };
  for (const { id, before, after } of pairs) {
    const verdict = isDownToChance(before) ? compareRates(before, after, threshold) : compareExactly(before, after);
    if (verdict === 'within-chance') comparison.withinChance++;
    if (typeof verdict === 'string') continue;
    const versions = Object.entries(after.versions)
      .map(([name, version]) => ({ name, before: before.versions[name] ?? version, after: version }))
      .filter((change) => change.before !== change.after);
    comparison.changes.set(id, { ...verdict, versions });
  }
  return comparison;
}
