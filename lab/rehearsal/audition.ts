import { setTimeout as delay } from 'node:timers/promises';
import type { SdkClient } from '../../clients/sdk/clients.ts';
import type { Listing } from '../../clients/sdk/connection.ts';
import { type Lane, laneOfVersion } from '../../core/protocol.ts';
import { type Mishap, type Venue, visit } from './visitor.ts';

const MOST_TRIES = 3;
/** As long as the shortest window of a rate limit. */
const PAUSE_MS = 1000;

/** How one build, alone, treats the clients. */
export interface Audition {
  /** The lane of each client that connected and called. */
  served: Map<SdkClient, Lane>;
  /** The tools that each of those was shown. */
  tools: Map<SdkClient, string[]>;
  /** What those list when no tool is named. */
  listing?: Listing | undefined;
  keepsSessions: boolean;
  /** Why the others failed, those that got furthest first. */
  refusals: Refusal[];
}

interface Refusal extends Mishap {
  client: SdkClient;
  hadConnected: boolean;
}

/** A client that one passing failure excused could then be lost unnoticed. */
function mayPass({ decoded, hadConnected }: Refusal): boolean {
  const { status, exchange } = decoded ?? {};
  if (status === undefined) return exchange?.failure !== undefined;
  return status === 429 || status >= 500 || (hadConnected && status < 400);
}

async function hearOnce(client: SdkClient, venue: Venue, heard: Audition): Promise<Refusal | undefined> {
  const visitor = await visit(client, venue);
  const { version, offers, list } = visitor.connection;
  try {
    const mishap = (await visitor.arrive()) ?? (await visitor.call());
    if (mishap) return { ...mishap, client, hadConnected: version() !== undefined };
    heard.served.set(client, laneOfVersion(version() ?? ''));
    await visitor.attempt(async () => heard.tools.set(client, offers('tools') ? await list('tools') : []));
    heard.listing ??= visitor.listing();
    heard.keepsSessions ||= visitor.seen.issuer !== undefined;
    return undefined;
  } finally {
    await visitor.leave();
  }
}

export async function audition(clients: readonly SdkClient[], venue: Venue): Promise<Audition> {
  const heard: Audition = { served: new Map(), tools: new Map(), keepsSessions: false, refusals: [] };
  async function hear(client: SdkClient): Promise<void> {
    let refusal = await hearOnce(client, venue, heard);
    for (let tries = 1; refusal && mayPass(refusal) && tries < MOST_TRIES; tries++) {
      await delay(PAUSE_MS, undefined, { signal: venue.signal });
      refusal = await hearOnce(client, venue, heard);
    }
    if (refusal) heard.refusals[refusal.hadConnected ? 'unshift' : 'push'](refusal);
  }
  for (const settled of await Promise.allSettled(clients.map(hear)))
    if (settled.status === 'rejected') throw settled.reason;
  return heard;
}

/** Whether the build itself fails clients, as an MCP server, and not for want of credentials or of a server. */
export function isAtFault({ refusals }: Audition): boolean {
  const isShutOut = refusals.some(({ decoded }) => decoded?.status === 401 || decoded?.status === 403);
  return !isShutOut && refusals.some(({ hadConnected, decoded }) => hadConnected || decoded?.error !== undefined);
}

/** No request fails when a tool goes missing from a list, so only comparing the builds shows it. */
export function toolsLost(client: SdkClient, old: Audition, fresh: Audition): string[] {
  const [before = [], after] = [old.tools.get(client), fresh.tools.get(client)];
  return after === undefined ? [] : before.filter((name) => !after.includes(name));
}
