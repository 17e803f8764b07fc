import pLimit from 'p-limit';
import { openHttpWire } from '../../clients/wire/http.ts';
import type { Exchange } from '../../core/exchange.ts';
import { headerValue } from '../../core/headers.ts';
import { HEADER } from '../../core/protocol.ts';
import { endSession } from '../../core/requests.ts';
import type { Target } from '../../core/target.ts';

const TIMEOUT_MS = 2000;

export interface SessionLedger {
  note(exchange: Exchange): void;
  /** Ends the sessions that are left, each at the instance that issued it. */
  close(): Promise<void>;
}

/** A plan takes clients away from their instances, so their own goodbyes often go to the wrong one. */
export function sessionLedger(targetOf: (instance: string) => Target | undefined): SessionLedger {
  const issuers = new Map<string, string>();

  function note({ request, reply, instance }: Exchange): void {
    const sent = headerValue(request.headers, HEADER.session);
    const issued = headerValue(reply?.headers, HEADER.session);
    if (sent === undefined && issued !== undefined && instance !== undefined) issuers.set(issued, instance);
    const isGoodbye = request.method === 'DELETE' && sent !== undefined && (reply?.status ?? 500) < 300;
    if (isGoodbye && issuers.get(sent) === instance) issuers.delete(sent);
  }

  async function end([id, instance]: [string, string]): Promise<void> {
    const target = targetOf(instance);
    if (target === undefined) return;
    const wire = openHttpWire(target, { timeoutMs: TIMEOUT_MS });
    await wire.send(endSession({ id, version: '' })).finally(() => wire.close());
  }

  const limit = pLimit(8);
  return { note, close: async () => void (await Promise.all([...issuers].map((left) => limit(end, left)))) };
}
