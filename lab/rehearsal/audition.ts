import type { SdkClient } from '../../clients/sdk/clients.ts';
import { type Lane, laneOfVersion } from '../../core/protocol.ts';
import { type Venue, visit } from './visitor.ts';

/** How one build, alone, treats the clients. */
export interface Audition {
  /** The lane of each client that connected and called. */
  served: Map<SdkClient, Lane>;
  /** The tools that each of those was shown. */
  tools: Map<SdkClient, string[]>;
  keepsSessions: boolean;
  /** Why one of the others failed: a call if any got that far. */
  refusal: string | undefined;
}

export async function audition(clients: readonly SdkClient[], venue: Venue): Promise<Audition> {
  const heard: Audition = { served: new Map(), tools: new Map(), keepsSessions: false, refusal: undefined };
  async function hear(client: SdkClient): Promise<void> {
    const visitor = await visit(client, venue);
    try {
      const refused = await visitor.arrive();
      const failed = refused ? undefined : await visitor.call();
      heard.refusal = failed?.message ?? heard.refusal ?? refused?.message;
      if (refused ?? failed) return;
      heard.served.set(client, laneOfVersion(visitor.connection.version() ?? ''));
      await visitor.attempt(async () => {
        const { offers, list } = visitor.connection;
        heard.tools.set(client, offers('tools') ? await list('tools') : []);
      });
      heard.keepsSessions ||= visitor.seen.issuer !== undefined;
    } finally {
      await visitor.leave();
    }
  }
  for (const settled of await Promise.allSettled(clients.map(hear)))
    if (settled.status === 'rejected') throw settled.reason;
  return heard;
}

/** No request fails when a tool goes missing from a list, so only comparing the builds shows it. */
export function toolsLost(client: SdkClient, old: Audition, fresh: Audition): string[] {
  const [before = [], after] = [old.tools.get(client), fresh.tools.get(client)];
  return after === undefined ? [] : before.filter((name) => !after.includes(name));
}
