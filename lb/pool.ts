import { createHash } from 'node:crypto';
import type { Policy } from './routing.ts';

const MOST_SESSIONS = 100_000;

/** The embedded balancer's choice among the members of one pool. */
export interface LivePool<T> {
  /** Undefined when no member can be used. */
  pick(session: string | undefined, canUse: (member: T) => boolean): T | undefined;
  learn(session: string, member: T): void;
  sessions: Map<string, T>;
}

export function livePool<T>(policy: Policy, members: readonly T[]): LivePool<T> {
  const sessions = new Map<string, T>();
  let turn = 0;

  function preferred(session: string): T | undefined {
    if (policy !== 'hash') return sessions.get(session);
    return members[createHash('sha1').update(session).digest().readUInt32BE() % members.length];
  }

  function pick(session: string | undefined, canUse: (member: T) => boolean): T | undefined {
    const first = session ? preferred(session) : undefined;
    if (first !== undefined && canUse(first)) return first;
    for (let left = members.length; left > 0; left--) {
      const member = members[turn++ % members.length] as T;
      if (canUse(member)) return member;
    }
    return undefined;
  }

  function learn(session: string, member: T): void {
    if (policy !== 'sticky') return;
    sessions.delete(session);
    sessions.set(session, member);
    if (sessions.size <= MOST_SESSIONS) return;
    // A tenth at a time, since a Map is slow to find its oldest entry after many single deletions.
    for (const oldest of [...sessions.keys()].slice(0, MOST_SESSIONS / 10)) sessions.delete(oldest);
  }

  return { pick, learn, sessions };
}
