import { decodeExchange } from '../../core/decode.ts';
import type { Exchange, WireReply } from '../../core/exchange.ts';
import { referenceIn, referenceTo } from '../../core/repeats.ts';
import { tooDeepAt, whereDepth } from './nesting.ts';

/** Anything shorter is recorded as it came, each time. */
const LONG_LIST_CHARACTERS = 16 * 1024;
const START_OF_TOOLS = /"tools"\s*:\s*(?=\[)/;

/** A reply that nests too deeply is about to be cut short, so nothing may refer to it. */
function endOfList(body: string, from: number): number | undefined {
  return tooDeepAt(body) === undefined ? whereDepth(body, from, (depth) => depth === 0) : undefined;
}

function replaced(reply: WireReply, from: number, length: number, reference: string): WireReply {
  const body = reply.body.slice(0, from) + reference + reply.body.slice(from + length);
  const lastChunk = reply.chunks?.at(-1);
  return { ...reply, body, ...(lastChunk && { chunks: [{ ...lastChunk, upTo: body.length }] }) };
}

/** The long tool lists that a trace holds, so that it holds none twice. */
export class KnownLists {
  readonly #known: { text: string; id: unknown }[] = [];

  /** Replaces a list that is, character for character, an earlier one with a reference to that. */
  shorten(exchange: Exchange): void {
    const { reply } = exchange;
    const found = reply && reply.body.length > LONG_LIST_CHARACTERS && START_OF_TOOLS.exec(reply.body);
    if (!found) return;
    const from = found.index + found[0].length;
    const earlier = this.#known.find(({ text }) => reply.body.slice(from, from + text.length) === text);
    const end = earlier ? from + earlier.text.length - 1 : endOfList(reply.body, from);
    if (end === undefined) return;
    const shorter = replaced(reply, from, end + 1 - from, referenceTo(earlier?.id ?? 0));
    // The text may have been part of something else than a result, such as a log message.
    const response = decodeExchange({ ...exchange, reply: shorter }).received.find(
      (one) => referenceIn(one) !== undefined,
    );
    if (response === undefined) return;
    if (earlier) exchange.reply = shorter;
    else if (isHeld(exchange, response.id))
      this.#known.push({ text: reply.body.slice(from, end + 1), id: response.id });
  }
}

/** Whether the list is sound JSON, in the response to a request of ours, which is what makes its id unique. */
function isHeld(exchange: Exchange, id: unknown): boolean {
  const { sent, received } = decodeExchange(exchange);
  return typeof id === 'number' && (sent[0]?.id ?? id) === id && received.some((message) => message.id === id);
}
