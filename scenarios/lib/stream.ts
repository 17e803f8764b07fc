// What the path does to errors and to streams, which a few requests show as well as many.
import type { Decoded } from '../../core/decoder.ts';
import { OK, outcomeOf, RATE_LIMITED, UNAUTHORIZED } from '../../core/outcome.ts';
import { modernRequest } from '../../core/requests.ts';
import { acknowledgementOf, LISTEN } from '../../core/streams.ts';
import { Conversation } from './conversation.ts';
import { toBase64 } from './http.ts';
import { settings } from './settings.ts';
import { Step } from './step.ts';

/** A busy machine can delay an acknowledgement, so silence counts only after this long. */
const PATIENCE_MS = 5000;

function outcomeOfListen(decoded: Decoded): string {
  const { reply, failure } = decoded.exchange;
  if (acknowledgementOf(decoded))
    return reply?.ending === 'timeout' || decoded.response !== undefined ? OK : 'stream-cut';
  if ((reply?.ending ?? failure?.kind) === 'timeout') return 'stream-silent';
  const outcome = outcomeOf(decoded);
  // A server need not offer subscriptions.
  return outcome.startsWith('error') ? OK : outcome;
}

function outcomeOfUnknownMethod(decoded: Decoded): string {
  const outcome = outcomeOf(decoded);
  const { status = 0, error } = decoded;
  if (status === 0 || outcome === RATE_LIMITED || outcome === UNAUTHORIZED) return outcome;
  // A gateway may allow only the methods that it knows.
  if (status === 403) return OK;
  return error === undefined || status >= 500 ? 'error-replaced' : OK;
}

function listenStep(timeoutMs: number): Step {
  const params = { notifications: { toolsListChanged: true } };
  const draft = modernRequest(3, LISTEN, { toBase64, params });
  return new Step(draft, { outcomeOf: outcomeOfListen, timeoutMs });
}

function hold(conversation: Conversation, holdMs: number): void {
  const listen = listenStep(holdMs);
  const sent = listen.send();
  const reading = listen.read(sent);
  const isTooSoon = reading.outcome === 'stream-silent' && holdMs < PATIENCE_MS;
  if (isTooSoon) conversation.take(listenStep(PATIENCE_MS));
  else conversation.add(sent, reading);
  // A timer cuts the next stream at the same age, and a restart does not.
  if (reading.outcome === 'stream-cut') conversation.take(listenStep(2 * sent.response.timings.duration + 1000));
}

/** Asks for an error, then holds one quiet stream for the whole run. k6 shows what a stream held once it ends. */
export function watchPath(): void {
  const conversation = new Conversation({ isTimed: false });
  const discover = new Step(modernRequest(1, 'server/discover', { toBase64 }));
  if (conversation.take(discover)?.outcome === OK) {
    const unknown = modernRequest(2, 'mcp-lab/unknown', { toBase64 });
    conversation.take(new Step(unknown, { outcomeOf: outcomeOfUnknownMethod }));
    hold(conversation, settings.seconds * 1000);
    conversation.take(discover);
  }
  conversation.close('path');
}
