import { eraNotRechecked, fallbackOnModernError, noFallback } from './fallback.ts';
import { lifecycleOrder } from './lifecycle.ts';
import { acceptHeader, modernEnvelope, modernHeaders, neverAskedModern } from './modern-request.ts';
import { refusedCounterOffer, wentOnUnsupported } from './negotiation.ts';
import { sessionHeaderMissing, sessionNotRenewed } from './session.ts';
import type { ClientRule } from './shared.ts';
import { versionHeaderDoubled, versionHeaderMissing, versionHeaderStale } from './version-header.ts';

export const CLIENT_RULES: readonly ClientRule[] = [
  wentOnUnsupported,
  versionHeaderDoubled,
  versionHeaderStale,
  versionHeaderMissing,
  sessionHeaderMissing,
  lifecycleOrder,
  neverAskedModern,
  modernEnvelope,
  modernHeaders,
  acceptHeader,
  refusedCounterOffer,
  noFallback,
  fallbackOnModernError,
  sessionNotRenewed,
  eraNotRechecked,
];
