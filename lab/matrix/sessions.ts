import { openHttpWire } from '../../clients/wire/http.ts';
import { SessionLedger } from '../../clients/wire/sessions.ts';
import { decodeExchange } from '../../core/decode.ts';
import type { Exchange } from '../../core/exchange.ts';
import type { Target } from '../../core/target.ts';

const TIMEOUT_MS = 5000;

export interface Sessions {
  note(exchange: Exchange): void;
  end(): Promise<void>;
}

/** A client that fails to connect, is interrupted, or says goodbye to the wrong instance leaves its session open. */
export function sessionsAt(target: Target): Sessions {
  const ledger = new SessionLedger();
  return {
    note: (exchange) => ledger.note(decodeExchange(exchange)),
    async end() {
      const wire = openHttpWire(target, { timeoutMs: TIMEOUT_MS });
      // The tap records a URL without the target's query, which may hold a key.
      await ledger.endAll((draft, { fresh }) => wire.send(draft, { fresh })).finally(() => wire.close());
    },
  };
}
