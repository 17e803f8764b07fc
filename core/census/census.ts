import type { DecodedTrace } from '../decoder.ts';
import { endpoints } from '../endpoints.ts';
import type { Lane } from '../protocol.ts';
import type { Census, LaneCensus } from '../results/census.ts';
import { withMethod } from '../views.ts';
import { OPENING, samples } from './behaviour.ts';
import { reachedFailing } from './failures.ts';
import { counted, failingKind, type Kind, openingKinds, toolKinds } from './kinds.ts';
import { sessionFates } from './sessions.ts';
import { comparableLists } from './tools.ts';

/** An instance that takes a tenth of the traffic escapes 45 samples with a chance of 0.9^45, under 1 in 100. */
export const DEFAULT_SAMPLES = 45;
const CHANCE_OF_MISSING = 0.01;

function laneCensus(lane: Lane, request: string, kinds: readonly Kind[]): LaneCensus {
  const taken = kinds.reduce((sum, { members }) => sum + members.length, 0);
  return { lane, request, samples: taken, couldMiss: 1 - CHANCE_OF_MISSING ** (1 / taken), kinds: counted(kinds) };
}

function censusOfLane(endpoint: DecodedTrace, lane: Lane): LaneCensus[] {
  const [sample] = samples(endpoint)[lane];
  const lists = comparableLists(endpoint).find(([one]) => one?.first.asked === lane);
  const failed = withMethod(endpoint, 'tools/list').filter(
    (one) => one.asked === lane && reachedFailing(endpoint).has(one),
  );
  const tools = lists ? [...toolKinds(lists), ...failingKind(failed, lane)] : [];
  return [
    ...(sample ? [laneCensus(lane, OPENING[lane], openingKinds(sample, lane))] : []),
    ...(tools.length > 1 || lists?.some(({ pages }) => pages.length > 1)
      ? [laneCensus(lane, 'tools/list', tools)]
      : []),
  ];
}

/** The kinds of instance behind the trace's busiest URL. */
export function censusOf(trace: DecodedTrace): Census {
  const [endpoint = []] = [...endpoints(trace)].sort((one, other) => other.length - one.length);
  const fates = sessionFates(endpoint).filter(({ opened }) => opened !== undefined);
  const lost = fates.reduce((sum, fate) => sum + fate.lost.length, 0);
  const requests = fates.reduce((sum, fate) => sum + fate.accepted.length, lost);
  return {
    lanes: [...censusOfLane(endpoint, 'legacy'), ...censusOfLane(endpoint, 'modern')],
    affinity: requests > 0 ? { requests, lost } : undefined,
  };
}
