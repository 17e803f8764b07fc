import type { Change, Sighting } from '../../core/results/changes.ts';
import { chanceOfGap, type Sample } from '../../core/statistics.ts';
import { groupBy } from '../../core/views.ts';
import { outcomeText } from './cells.ts';

/** How often an unchanged lab may report any change in a rate, over all of its cells together. */
const FALSE_ALARMS = 0.001;
const WORST_FIRST = ['broken', 'refused', 'intermittent', 'degraded', 'works'];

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

interface Pair {
  id: string;
  before: Sighting;
  after: Sighting;
}

const sum = (amounts: readonly number[]): number => amounts.reduce((total, amount) => total + amount, 0);

function successes(sightings: readonly Sighting[]): Sample {
  return [sum(sightings.map(({ succeeded }) => succeeded)), sum(sightings.map(({ journeys }) => journeys))];
}

function onVersion({ negotiated = {} }: Sighting, version = ''): Sample {
  return [negotiated[version] ?? 0, sum(Object.values(negotiated))];
}

/**
 * Whether a deployment's clients, taken together, prove that it went from losing nothing to losing journeys, or back.
 * Two partial rates are not pooled: how journeys interleave moves those of all its cells at once.
 */
function turned(pairs: readonly Pair[], threshold: number): boolean {
  const served = pairs.filter(({ before, after }) => before.succeeded + after.succeeded > 0);
  const [before, after] = [successes(served.map((pair) => pair.before)), successes(served.map((pair) => pair.after))];
  return (before[0] === before[1] || after[0] === after[1]) && chanceOfGap(before, after) < threshold;
}

/** Only shares count: luck alone turns such a cell from intermittent to broken, or changes its commonest version. */
function compareShares({ before, after }: Pair, threshold: number, hasTurned: boolean): Verdict {
  const gap = after.succeeded * before.journeys - before.succeeded * after.journeys;
  if (gap !== 0 && (hasTurned || chanceOfGap(successes([before]), successes([after])) < threshold)) {
    return moved(gap < 0, `${outcomeText(before)} → ${outcomeText(after)}`);
  }
  const { version: was } = before;
  if (
    was &&
    after.version &&
    was !== after.version &&
    chanceOfGap(onVersion(before, was), onVersion(after, was)) < threshold
  ) {
    return moved(after.version < was, `negotiates ${was} → ${after.version}`);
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
  const deploymentOf = ({ id }: Pair): string => id.slice(id.indexOf('/'));
  const lucky = pairs.filter(({ before }) => isDownToChance(before));
  const byDeployment = groupBy(lucky, deploymentOf);
  // Each such cell is tested for its rate and its version, and each of their deployments once.
  const threshold = FALSE_ALARMS / Math.max(1, 2 * lucky.length + byDeployment.size);
  const turnedOnes = new Set([...byDeployment].filter(([, some]) => turned(some, threshold)).map(([name]) => name));
  const comparison: Comparison = { compared: pairs.length, withinChance: 0, changes: new Map() };
  for (const pair of pairs) {
    const { id, before, after } = pair;
    const hasTurned = turnedOnes.has(deploymentOf(pair));
    const verdict = isDownToChance(before) ? compareShares(pair, threshold, hasTurned) : compareExactly(before, after);
    if (verdict === 'within-chance') comparison.withinChance++;
    if (typeof verdict === 'string') continue;
    const versions = Object.entries(after.versions)
      .map(([name, version]) => ({ name, before: before.versions[name] ?? version, after: version }))
      .filter((change) => change.before !== change.after);
    comparison.changes.set(id, { ...verdict, versions });
  }
  return comparison;
}
