import { createParser } from 'eventsource-parser';
import { type Decoded, type DecodedTrace, decodeWith } from './decoder.ts';
import type { Exchange } from './exchange.ts';

export function decodeExchange(exchange: Exchange, index = 0): Decoded {
  return decodeWith(createParser, exchange, index);
}

export function decodeTrace(trace: readonly Exchange[]): DecodedTrace {
  return trace.map(decodeExchange);
}
