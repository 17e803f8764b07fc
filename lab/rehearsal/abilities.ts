// What a connected client can do, so that a later step can be compared with the first.
import { FEATURE_CHECKS } from '../../clients/features.ts';
import { openHttpWire } from '../../clients/wire/http.ts';
import { headerValue } from '../../core/headers.ts';
import { HEADER, laneOfVersion } from '../../core/protocol.ts';
import { openStream } from '../../core/requests.ts';
import { LISTINGS, type Venue, type Visitor } from './visitor.ts';

const STREAM = 'list-changed';

/** For each ability that could be tried, whether the client has it. */
export type Abilities = Map<string, boolean>;

/** A lost notification shows only as silence, so the server is asked whether it still serves the stream. */
async function hasLostStream({ seen, connection }: Visitor, { target, signal }: Venue): Promise<boolean> {
  if (seen.stream?.reply?.status !== 200) return false;
  const session = { version: connection.version() ?? '', id: headerValue(seen.stream.request.headers, HEADER.session) };
  const wire = openHttpWire(target, { signal, timeoutMs: 1000 });
  const { status } = await wire.send(openStream(session), { until: () => true }).finally(() => wire.close());
  return status === 405;
}

export async function abilitiesOf(visitor: Visitor, venue: Venue, before?: Abilities): Promise<Abilities> {
  const { client, connection, attempt } = visitor;
  const abilities: Abilities = new Map();
  for (const listing of LISTINGS.filter(connection.offers)) {
    const kind = `${listing.slice(0, -1)} `;
    await attempt(async () => {
      const names = await connection.list(listing);
      for (const known of before?.keys() ?? []) if (known.startsWith(kind)) abilities.set(known, false);
      for (const name of names) abilities.set(kind + name, true);
    });
  }
  if (before !== undefined && (await hasLostStream(visitor, venue))) abilities.set(STREAM, false);
  const features = venue.hasCatalogue ? (client.features[laneOfVersion(connection.version() ?? '')] ?? []) : [];
  for (const feature of features.filter((one) => one !== STREAM && before?.get(one) !== false)) {
    const trial = { connection, backgroundError: visitor.backgroundError, isOver: () => false };
    const mishap = await attempt(() => FEATURE_CHECKS[feature](trial));
    // A request that went astray in a mixed pool says nothing of the feature.
    if (mishap === undefined || (mishap.decoded?.status === 200 && mishap.decoded.response))
      abilities.set(feature, !mishap);
  }
  return abilities;
}

export function lostSince(before: Abilities, now: Abilities): string[] {
  // The stream is tried only by a client that had one.
  return [...now].filter(([name, has]) => !has && (name === STREAM || before.get(name))).map(([name]) => name);
}
