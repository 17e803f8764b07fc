import type { Decoded, DecodedTrace } from './decoder.ts';
import type { Unseen } from './exchange.ts';
import { asString } from './jsonrpc.ts';

/** Computes something once for each trace, however many rules ask, so that judging stays linear. */
export function view<T, Of extends object = DecodedTrace>(compute: (of: Of) => T): (of: Of) => T {
  const computed = new WeakMap<Of, T>();
  return (of) => {
    if (!computed.has(of)) computed.set(of, compute(of));
    return computed.get(of) as T;
  };
}

/** Items with no key are left out. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K | undefined): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Whether the capture shows these parts. What it does not show is unknown, not absent. */
export function shows({ exchange }: Decoded, ...parts: Unseen[]): boolean {
  return exchange.unseen === undefined || !parts.some((part) => exchange.unseen?.includes(part));
}

export function endedAt({ exchange }: Decoded): number {
  return exchange.startedAt + exchange.durationMs;
}

const byMethod = view((trace) => groupBy(trace, ({ method }) => method));

export function withMethod(trace: DecodedTrace, method: string): readonly Decoded[] {
  return byMethod(trace).get(method) ?? [];
}

/** The version that a server chose in its answer to `initialize`. */
export function selectedVersion({ method, result }: Decoded): string | undefined {
  return method === 'initialize' ? asString(result?.protocolVersion) : undefined;
}

/** Every `initialize` that got a result. */
export const handshakes = view((trace) => withMethod(trace, 'initialize').filter(({ result }) => result !== undefined));

export interface SessionHistory {
  /** The handshake that issued the id, where the trace holds it. */
  opened: Decoded | undefined;
  /** Every request that carried the id, in order, DELETE included. */
  uses: Decoded[];
  /** The first DELETE that the server accepted. */
  ended: Decoded | undefined;
}

/** Each session id that a handshake issued or a request carried. */
export const sessions = view((trace): ReadonlyMap<string, SessionHistory> => {
  const opened = groupBy(handshakes(trace), ({ sessionIssued }) => sessionIssued);
  const used = groupBy(trace, ({ sessionSent }) => sessionSent);
  return new Map(
    [...new Set([...opened.keys(), ...used.keys()])].map((id) => {
      const uses = used.get(id) ?? [];
      const ended = uses.find((use) => use.exchange.request.method === 'DELETE' && isAccepted(use));
      return [id, { opened: opened.get(id)?.[0], uses, ended }];
    }),
  );
});

export function isAccepted({ status }: Decoded): boolean {
  return status !== undefined && status >= 200 && status < 300;
}
