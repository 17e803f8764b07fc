import type { Decoded } from './decoder.ts';
import type { Message } from './jsonrpc.ts';

export const LISTEN = 'subscriptions/listen';

export function acknowledgementOf({ received }: Decoded): Message | undefined {
  return received.find(({ method }) => method === 'notifications/subscriptions/acknowledged');
}

/** When the first part of a streamed reply that holds this text arrived, in epoch milliseconds. */
export function arrivalOf({ exchange }: Decoded, text: string): number | undefined {
  const position = exchange.reply?.body.indexOf(text) ?? -1;
  const chunk = position < 0 ? undefined : exchange.reply?.chunks?.find(({ upTo }) => upTo > position);
  return chunk && exchange.startedAt + chunk.afterMs;
}
