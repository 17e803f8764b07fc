import type { Decoded } from '../decoder.ts';
import { instancesOf } from '../endpoints.ts';
import type { Listing } from '../listings.ts';
import type { Era, Lane } from '../protocol.ts';
import { describeReply } from '../replies.ts';
import type { InstanceKind } from '../results/census.ts';
import { shareInterval } from '../statistics.ts';
import { groupBy } from '../views.ts';
import type { Behaviour } from './behaviour.ts';
import type { Trial } from './failures.ts';
import { toolsOf } from './tools.ts';

const MOST_NAMED = 5;

/** Replies that show one behaviour. */
export interface Kind {
  behaviour: string;
  serves: boolean;
  breaks: Era[];
  members: Decoded[];
}

/** A dual-era client that has once been answered on the modern lane stays on it. */
const CLIENTS_OF: Record<Lane, Era[]> = { legacy: ['legacy'], modern: ['dual', 'modern'] };

function some(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function commonestFirst<T>(groups: Map<string, T[]>): T[][] {
  return [...groups.values()].sort((one, other) => other.length - one.length);
}

/** How a set of features departs from the commonest set. */
function departure(features: readonly string[], usual: readonly string[]): string[] {
  const [own, common] = [new Set(features), new Set(usual)];
  const lacks = usual.filter((feature) => !own.has(feature));
  const adds = features.filter((feature) => !common.has(feature));
  return [...(lacks.length > 0 ? [`lacks ${some(lacks)}`] : []), ...(adds.length > 0 ? [`adds ${some(adds)}`] : [])];
}

function describeFailure({ status, error, framing }: Decoded): string {
  if (status === undefined) return 'gives no reply';
  return status < 300
    ? `fails with ${error?.code ?? (framing === 'other' ? 'a page' : 'no response')}`
    : `fails with ${status}`;
}

function describe({ stance, versions, issuesSession, decoded }: Behaviour, lane: Lane): string {
  if (stance === 'fails') return describeFailure(decoded);
  if (stance === 'other-version') return `refuses ${decoded.version}`;
  if (stance === 'other-era') return lane === 'legacy' ? 'is modern-only' : 'is legacy-only';
  const sessions = lane === 'modern' ? '' : issuesSession ? ' with sessions' : ' without sessions';
  return `serves ${versions.join(', ') || 'the lane'}${sessions}`;
}

/** Groups the answers to one opening request. */
export function openingKinds(sample: readonly Behaviour[], lane: Lane): Kind[] {
  const groups = commonestFirst(groupBy(sample, (one) => `${describe(one, lane)} ${one.capabilities}`));
  const serving = groups.map(([first]) => first as Behaviour).filter(({ stance }) => stance === 'serves');
  const newest = serving
    .flatMap(({ versions }) => versions)
    .sort()
    .at(-1);
  return groups.map((group) => {
    const first = group[0] as Behaviour;
    const serves = first.stance === 'serves';
    const usual = serving.find(({ issuesSession }) => issuesSession === first.issuesSession);
    const differences = serves ? departure(first.capabilities, usual?.capabilities ?? []) : [];
    const fallsShort = serves ? newest !== undefined && !first.versions.includes(newest) : serving.length > 0;
    return {
      behaviour: [describe(first, lane), ...differences].join(', '),
      serves,
      breaks: fallsShort || differences.length > 0 ? CLIENTS_OF[lane] : [],
      members: group.map(({ decoded }) => decoded),
    };
  });
}

export function toolKinds(lists: readonly Listing[]): Kind[] {
  const groups = commonestFirst(groupBy(lists, (list) => toolsOf(list).join()));
  const usual = toolsOf(groups[0]?.[0] as Listing);
  return groups.map((group, position) => {
    const one = group[0] as Listing;
    const differences = departure(toolsOf(one), usual).join(' and ');
    return {
      behaviour: differences || `lists ${usual.length} ${usual.length === 1 ? 'tool' : 'tools'}`,
      serves: true,
      breaks: position === 0 ? [] : CLIENTS_OF[one.first.asked ?? 'legacy'],
      members: group.map(({ last }) => last),
    };
  });
}

export function failingKind(members: Decoded[], lane: Lane): Kind[] {
  return members[0]
    ? [{ behaviour: describeFailure(members[0]), serves: false, breaks: CLIENTS_OF[lane], members }]
    : [];
}

export function counted(kinds: readonly Kind[]): InstanceKind[] {
  const total = kinds.reduce((sum, { members }) => sum + members.length, 0);
  return kinds.map(({ members, ...kind }) => ({
    ...kind,
    count: members.length,
    share: members.length / total,
    interval: shareInterval(members.length, total),
    instances: [...instancesOf(members)].sort(),
    exchange: (members[0] as Decoded).index,
  }));
}

/** Such as `5 of 48 (10%, 95% interval 5–22%)`. */
export function describeShare(hits: number, total: number): string {
  const [share, low, high] = [hits / total, ...shareInterval(hits, total)].map((part) => Math.round(part * 100));
  return `${hits} of ${total} (${share}%, 95% interval ${low}–${high}%)`;
}

export function describeKinds(kinds: readonly Kind[]): string {
  const total = kinds.reduce((sum, { members }) => sum + members.length, 0);
  const described = kinds.slice(0, MOST_NAMED).map(({ behaviour, members, breaks }) => {
    const names = [...instancesOf(members)].sort();
    const who = names.length > 0 ? ` (${some(names)})` : '';
    const harm = breaks.length > 0 ? `, which breaks ${breaks.join(' and ').replace('dual', 'dual-era')} clients` : '';
    return `${describeShare(members.length, total)} reached an instance${who} that ${behaviour}${harm}`;
  });
  return `Of equal ${kinds[0]?.members[0]?.method} requests, ${described.join('; ')}.`;
}

export function describeTrial({ served, failed }: Trial): string {
  const first = failed[0] as Decoded;
  const names = [...instancesOf(failed)].sort();
  const share = describeShare(failed.length, failed.length + served.length);
  return `Of equal ${first.method} requests, ${share} got ${describeReply(first)}${names.length > 0 ? ` from ${some(names)}` : ''}.`;
}
