import type { Feature } from '../../core/catalogue.ts';
import { type Era, type Lane, laneOfVersion, REVISIONS } from '../../core/protocol.ts';

/** What a client or server speaks. With the spec and the routing, it is all that a prediction may use. */
export interface Profile {
  era: Era;
  /** Oldest first. */
  versions: readonly string[];
  transport: 'streamable-http' | 'http-sse';
  features: { legacy?: readonly Feature[] | undefined; modern?: readonly Feature[] | undefined };
}

export interface ClientProfile extends Profile {
  /** False where only its era is declared, so that the version it will propose is not known. */
  hasKnownVersions: boolean;
}

export interface ServerProfile extends Profile {
  /** Its legacy lane issues session ids. */
  sessions: boolean;
  /** Seen from outside, which cannot show whether replicas share sessions or whether it has a second transport. */
  isProbed: boolean;
  /** One of the lab's own builds, whose replicas share request state and changes. */
  isBuiltin: boolean;
  /** Its modern results are malformed on purpose. */
  spoilsModernLane: boolean;
}

export function speaks({ era }: Pick<Profile, 'era'>, lane: Lane): boolean {
  return era === 'dual' || era === lane;
}

export function versionsOn({ versions }: Pick<Profile, 'versions'>, lane: Lane): string[] {
  return versions.filter((version) => laneOfVersion(version) === lane);
}

/** The known versions that fit an era. On a lane where none is known, every revision. */
export function versionsFor(era: Era, known: readonly string[] = []): string[] {
  return (['legacy', 'modern'] as const)
    .filter((lane) => speaks({ era }, lane))
    .flatMap((lane) => {
      const versions = versionsOn({ versions: known }, lane).sort();
      return versions.length > 0 ? versions : versionsOn({ versions: REVISIONS }, lane);
    });
}
