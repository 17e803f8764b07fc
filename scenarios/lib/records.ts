// What a scenario tells `mcp-lab load` beyond k6's own summary. k6 counts each named check over all its VUs, so a
// scenario counts by checking, and says once, on the console, which fact each name stands for.
import type { Exchange } from '../../core/exchange.ts';
import type { Era, Lane } from '../../core/protocol.ts';
import type { Session } from '../../core/requests.ts';
import type { HeaderLoad, StateLoad } from '../../core/results/load.ts';

export type Fate = 'intact' | 'unknown' | 'dropped' | 'rewritten' | 'doubled' | 'refused';

export interface HeaderFate {
  header: string;
  basis: HeaderLoad['basis'];
  fate: Fate;
}

export interface RequestFact {
  of: 'request';
  route: Lane;
  method: string;
  instance: string | undefined;
  /** `ok`, `rate-limited`, or the kind of failure. */
  outcome: string;
  headers: HeaderFate[];
}

export type Fact =
  | RequestFact
  | { of: 'journey'; client: Era; ok: boolean; version: string | undefined; roundTrips: number | undefined }
  | { of: 'session'; instance: string | undefined; lostAtHop: number | undefined }
  | { of: 'state'; replica: StateLoad['replica']; ok: boolean }
  | { of: 'unended' };

export type ScenarioRecord =
  | { type: 'fact'; name: string; fact: Fact }
  /** A whole conversation, without the URL or the user's headers. */
  | { type: 'sample'; kind: string; exchanges: Exchange[] }
  /** The newest session of a VU, which is the only one that stopping k6 can leave open. */
  | { type: 'session'; vu: number; session: Session }
  | { type: 'stopped'; reason: string; isInapplicable: boolean };

export const METRIC = {
  failed: 'mcp_request_failed',
  latency: 'mcp_success_duration',
  journeys: 'mcp_journeys_succeeded',
  firstResult: (client: Era): string => `mcp_first_result_${client}`,
} as const;
