import { setTimeout as delay } from 'node:timers/promises';
import { decodeExchange } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import { isResponse } from '../../core/jsonrpc.ts';
import { type Draft, openStream } from '../../core/requests.ts';
import { continued, LAST_EVENT_ID, lastField, resumePoint } from '../../core/resumption.ts';
import type { SendOptions } from './wire.ts';

/** Where the server names no wait, or one so short that polling would be a flood. */
const LEAST_WAIT_MS = 50;

/** Polls a legacy stream that the server closed early, until its response comes or the time is up. */
export async function resume(
  request: Decoded,
  send: (draft: Draft, options: SendOptions) => Promise<Decoded>,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Decoded> {
  const deadline = performance.now() + timeoutMs;
  let soFar = request;
  for (let eventId = resumePoint(soFar); eventId !== undefined; eventId = resumePoint(soFar)) {
    const waitMs = Math.max(LEAST_WAIT_MS, Number(lastField(soFar.exchange, 'retry')) || 0);
    if (performance.now() + waitMs > deadline) break;
    await delay(waitMs, undefined, { signal }).catch(() => {});
    const draft = openStream({
      version: request.versionHeader ?? '',
      id: request.sessionSent ?? request.sessionIssued,
    });
    draft.headers.push([LAST_EVENT_ID, eventId]);
    const rest = await send(draft, { until: ({ received }) => received.some(isResponse) });
    if (rest.framing !== 'sse' && rest.status !== 409) break;
    soFar = decodeExchange(continued(soFar.exchange, rest), request.index);
  }
  return soFar === request ? request : { ...soFar, exchange: request.exchange };
}
