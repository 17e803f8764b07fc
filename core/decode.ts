import { createParser } from 'eventsource-parser';
import { type Decoded, type DecodedTrace, decodeWith } from './decoder.ts';
import type { Exchange } from './exchange.ts';
import { resolveRepeats } from './repeats.ts';
import { joinResumed } from './resumption.ts';

export function decodeExchange(exchange: Exchange, index = 0): Decoded {
  return decodeWith(createParser, exchange, index);
}

function decodeUnseen({ exchange, index }: Decoded): Decoded {
  const reply = exchange.reply && { reply: { ...exchange.reply, body: '' } };
  return decodeExchange({ ...exchange, ...reply, unseen: [...(exchange.unseen ?? []), 'reply-body'] }, index);
}

export function decodeTrace(trace: readonly Exchange[]): DecodedTrace {
  return resolveRepeats(joinResumed(trace.map(decodeExchange), decodeExchange), decodeUnseen);
}
