// Every way in which one journey can end, by the spec, whichever instance each of its requests reaches.
import type { Feature } from '../../core/catalogue.ts';
import type { HeaderLine } from '../../core/exchange.ts';
import { FIRST_MODERN, HEADER, type Lane, VERSION_HEADER_SINCE } from '../../core/protocol.ts';
import { affects } from '../../lb/faults.ts';
import { type Reach, reach } from '../../lb/reach.ts';
import type { Fault, Routing } from '../../lb/routing.ts';
import type { Replica } from '../lab.ts';
import { type ClientProfile, type ServerProfile, speaks, versionsOn } from './profile.ts';

export type Member = Replica & { profile: ServerProfile };

export interface Fleet {
  routing: Routing;
  members: readonly Member[];
  /** Whether a journey calls a tool. */
  calls: boolean;
}

export type Ending =
  | { kind: 'served'; lane: Lane; version: string; features: readonly Feature[] }
  /** `unsure`: the spec, or what a probe can see, leaves room for this not to happen. */
  | { kind: 'refused' | 'failed'; why: string; unsure?: boolean };

type Mishap = Exclude<Ending, { kind: 'served' }>;

export function harms(fault: Fault, header: string): boolean {
  if (!('header' in fault)) return false;
  return affects(fault, header) && (fault.in === 'request' || header === HEADER.session);
}

function isHarmed({ routing }: Fleet, header: string): boolean {
  return routing.faults.some((fault) => harms(fault, header));
}

function route(fleet: Fleet, method: string, headers: HeaderLine[]): Reach<Member> {
  return reach(fleet.routing, fleet.members, { path: '/mcp', method, headers });
}

function laterMethods({ calls }: Fleet): string[] {
  return calls ? ['tools/list', 'tools/call'] : ['tools/list'];
}

/** A journey can be served only if every hop has an instance that serves it. */
function afterHops(
  hops: Member[][],
  mishapAt: (member: Member) => Mishap | undefined,
  served: { lane: Lane; version: string },
): Ending[] {
  const members = [...new Set(hops.flat())];
  const mishaps = new Map(members.map((member) => [member, mishapAt(member)]));
  const mayServe = (member: Member): boolean => mishaps.get(member)?.unsure ?? mishaps.get(member) === undefined;
  const endings: Ending[] = [...mishaps.values()].filter((mishap) => mishap !== undefined);
  if (!hops.every((hop) => hop.some(mayServe))) return endings;
  const able = members.filter(mayServe).map(({ profile }) => profile);
  // Elicitation takes a second request, which another replica can serve only with the first one's state.
  const sharesState = able.length === 1 || able.every(({ isBuiltin }) => isBuiltin);
  const features = (able[0]?.features[served.lane] ?? [])
    .filter((feature) => able.every(({ features }) => features[served.lane]?.includes(feature)))
    .filter((feature) => sharesState || feature !== 'elicitation');
  return [...endings, { kind: 'served', ...served, features }];
}

function legacyMishap(opener: Member, next: Member, version: string): Mishap | undefined {
  const { profile, server } = next;
  if (next === opener) return undefined;
  if (!speaks(profile, 'legacy') || profile.transport !== opener.profile.transport) {
    return { kind: 'failed', why: `a later request can reach ${server}, which cannot serve it` };
  }
  if (profile.sessions) {
    const why = `a later request can reach a replica of ${server} that does not hold its session`;
    return { kind: 'failed', why, unsure: profile.isProbed && opener.profile.sessions };
  }
  if (profile.versions.includes(version)) return undefined;
  return { kind: 'failed', why: `a later request can reach ${server}, which lacks ${version}`, unsure: true };
}

function afterHandshake(fleet: Fleet, opener: Member, version: string): Ending[] {
  const { sessions, transport } = opener.profile;
  const hasSessionHeader = sessions && transport === 'streamable-http';
  if (hasSessionHeader && isHarmed(fleet, HEADER.session)) {
    return [{ kind: 'failed', why: `the path does not carry ${HEADER.session} intact` }];
  }
  const headers: HeaderLine[] = hasSessionHeader ? [[HEADER.session, 'any']] : [];
  if (version >= VERSION_HEADER_SINCE) headers.push([HEADER.version, version]);
  const hops = ['notifications/initialized', ...laterMethods(fleet)].map((method) => {
    const { policy, instances } = route(fleet, method, headers);
    return hasSessionHeader && policy === 'sticky' && instances.includes(opener) ? [opener] : instances;
  });
  return afterHops(hops, (next) => legacyMishap(opener, next, version), { lane: 'legacy', version });
}

function legacyEndings(client: ClientProfile, fleet: Fleet): Ending[] {
  const spoken = versionsOn(client, 'legacy');
  const proposed = spoken.at(-1) as string;
  return route(fleet, 'initialize', []).instances.flatMap((opener): Ending[] => {
    const { profile, server } = opener;
    if (!speaks(profile, 'legacy')) return [{ kind: 'refused', why: `${server} is modern-only and has no handshake` }];
    if (profile.transport !== client.transport) {
      return [{ kind: 'refused', why: `${server} and the client share no transport`, unsure: profile.isProbed }];
    }
    const offered = versionsOn(profile, 'legacy');
    const version = offered.includes(proposed) ? proposed : (offered.at(-1) as string);
    if (spoken.includes(version)) return afterHandshake(fleet, opener, version);
    const why = `${server} counters with ${version}, which the client does not speak`;
    return [{ kind: 'refused', why, unsure: offered.some((other) => spoken.includes(other)) }];
  });
}

function modernMishap(fleet: Fleet, { profile, server }: Member): Mishap | undefined {
  if (!speaks(profile, 'modern')) return { kind: 'failed', why: `a modern request can reach the legacy ${server}` };
  if (profile.spoilsModernLane) return { kind: 'failed', why: `${server} leaves resultType out of its modern lists` };
  const harmed = [HEADER.version, HEADER.method, ...(fleet.calls ? [HEADER.name] : [])].find((header) =>
    isHarmed(fleet, header),
  );
  return harmed ? { kind: 'failed', why: `the path spoils ${harmed}, so the server must answer -32020` } : undefined;
}

export function endingsOf(client: ClientProfile, fleet: Fleet): Ending[] {
  if (!speaks(client, 'modern')) return legacyEndings(client, fleet);
  const version = versionsOn(client, 'modern').at(-1) ?? FIRST_MODERN;
  const reached = (method: string): Member[] =>
    route(fleet, method, [
      [HEADER.version, version],
      [HEADER.method, method],
    ]).instances;
  const openers = reached('server/discover');
  const legacy = openers.find(({ profile }) => !speaks(profile, 'modern'));
  const endings = openers.some(({ profile }) => speaks(profile, 'modern'))
    ? afterHops(laterMethods(fleet).map(reached), (next) => modernMishap(fleet, next), { lane: 'modern', version })
    : [];
  if (legacy === undefined) return endings;
  if (speaks(client, 'legacy')) return [...endings, ...legacyEndings(client, fleet)];
  return [...endings, { kind: 'refused', why: `${legacy.server} is legacy and the client is modern-only` }];
}
