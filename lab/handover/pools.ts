import { ERAS, type Era } from '../../core/protocol.ts';
import type { Handover, Pools } from '../../core/results/handover.ts';

/** Every set of builds in which all pairs agree and to which no other could be added. Agreement is not transitive. */
export function largestSets(builds: readonly string[], agree: (one: string, other: string) => boolean): string[][] {
  let sets: string[][] = [[]];
  for (const build of builds) {
    const grown = sets.map((set) => [...set.filter((member) => agree(member, build)), build]);
    const all = [...sets, ...grown];
    const isCovered = (set: string[], at: number): boolean =>
      all.some(
        (other, position) =>
          (other.length > set.length || position < at) && set.every((member) => other.includes(member)),
      );
    sets = all.filter((set, at) => !isCovered(set, at));
  }
  return sets.filter((set) => set.length > 0);
}

export function poolsOf(builds: readonly string[], handovers: readonly Handover[]): Pools[] {
  const outcomes = new Map(handovers.map(({ client, from, to, outcome }) => [`${client} ${from} ${to}`, outcome]));
  function poolsFor(client: Pools['client'], eras: readonly Era[]): Pools {
    const across = (from: string, to: string): (string | undefined)[] =>
      eras.map((era) => outcomes.get(`${era} ${from} ${to}`));
    // Two builds that both refuse a client do so whichever it reaches.
    function agree(one: string, other: string): boolean {
      const [there, back] = [across(one, other), across(other, one)];
      return (
        there.includes('holds') &&
        there.every((outcome, at) => outcome === back[at] && (outcome === 'holds' || outcome === 'cannot-open'))
      );
    }
    const sticky = builds.filter((build) => across(build, build).includes('breaks'));
    const sets = largestSets(
      builds.filter((build) => !sticky.includes(build)),
      agree,
    );
    return { client, shared: sets.filter(([only = '', ...more]) => more.length > 0 || agree(only, only)), sticky };
  }
  return [...ERAS.map((era) => poolsFor(era, [era])), poolsFor('all', ERAS)];
}
