// Sets the walks side by side, and says where the old build is no baseline for the new.
import { nameOfCall, STREAM, type Walk } from '../../clients/diff/script.ts';
import { decodeExchange } from '../../core/decode.ts';
import { CouldNotTell } from '../../core/errors.ts';
import type { Exchange } from '../../core/exchange.ts';
import { asObject, isObject } from '../../core/jsonrpc.ts';
import { OK, outcomeOf } from '../../core/outcome.ts';
import type { ToolCall } from '../../core/target.ts';
import { answerOf } from '../../core/words.ts';

const LEAST_COMPARED = 25;
const LEAST_OLD_REPLIES = 2;
const SINGLE = 'Compare single instances, not fleets.';

/** One request's replies: several from the old build, one from the new. */
export interface Replies {
  name: string;
  olds: Exchange[];
  fresh: Exchange;
}

export interface Paired {
  replies: Replies[];
  skipped: (Replies & { reason: string })[];
}

function isLate({ failure, reply }: Exchange): boolean {
  return failure?.kind === 'timeout' || reply?.ending === 'timeout';
}

/** A request to which the old build has no one answer is skipped. */
export function paired(walks: readonly Walk[], fresh: Walk): Paired {
  const { replies, skipped }: Paired = { replies: [], skipped: [] };
  for (const [name, after] of fresh) {
    const asked = walks.flatMap((walk) => walk.get(name) ?? []);
    const olds = asked.filter((one) => one.reply !== undefined && !isLate(one));
    const skip = (reason: string): unknown => skipped.push({ name, olds, fresh: after, reason });
    // Some servers send a stream's headers only with its first event, but none is so slow to refuse one.
    const hasLostStream = name === STREAM && asked.every(isLate) && (after.reply?.status ?? 0) >= 400;
    if (asked.length < LEAST_OLD_REPLIES) continue;
    if (hasLostStream) replies.push({ name, olds: asked, fresh: after });
    else if (olds.length < LEAST_OLD_REPLIES) skip('the old build did not answer');
    else if (new Set(olds.map(({ reply }) => reply?.status)).size > 1) skip('its status varies on the old build');
    else if (name === STREAM && isLate(after)) skip('the new build sent no headers in time');
    else if (isLate(after)) throw new CouldNotTell(`The new build did not answer "${name}" in time. Raise --timeout.`);
    else replies.push({ name, olds, fresh: after });
  }
  return { replies, skipped };
}

function inAnyOrder(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inAnyOrder).sort()}]`;
  return isObject(value) ? inAnyOrder(Object.entries(value)) : JSON.stringify(value);
}

/** What the old build said of itself in each walk, if the request asks that. */
function selfDescriptions({ name, olds }: Replies): string[] {
  if (!/^(initialize|tools\/list|prompts\/list)/.test(name)) return [];
  if (olds.every(({ reply }) => reply?.body === olds[0]?.reply?.body)) return [];
  return olds.map((exchange) => inAnyOrder({ ...decodeExchange(exchange).result, _meta: null }));
}

export const describesItselfVariously = (replies: Replies): boolean => new Set(selfDescriptions(replies)).size > 1;

/** A clock, a counter and a random id never return to an earlier value. Instances that take turns do. */
function takesTurns(replies: Replies): boolean {
  const said = selfDescriptions(replies);
  return said.some((one, at) => one !== said[at - 1] && said.indexOf(one) < at);
}

/** Why differences would mean as little as their absence. */
export function whyNoBaseline({ replies }: Paired): string | undefined {
  if (replies.length < LEAST_COMPARED)
    return `The old build answered only ${replies.length} requests the same way each time, and ${LEAST_COMPARED} are needed. ${SINGLE}`;
  const mixed = replies.find(takesTurns);
  return mixed && `The old URL goes back and forth between answers to "${mixed.name}". ${SINGLE}`;
}

/** Why finding no difference would be no pass: a result that clients rely on was not compared. */
export function whyIncomplete({ replies, skipped }: Paired, call: ToolCall | undefined): string | undefined {
  const hasResult = (exchange: Exchange): boolean => decodeExchange(exchange).result !== undefined;
  const missed = skipped.find(({ olds, fresh }) => [...olds, fresh].some(hasResult));
  if (missed) return `"${missed.name}" was not compared, since ${missed.reason}. ${SINGLE}`;
  const offersTools = replies.some(
    ({ name, olds }) =>
      name.startsWith('initialize') && asObject(decodeExchange(olds[0] as Exchange).result?.capabilities)?.tools,
  );
  const needed = [...(offersTools ? ['tools/list'] : []), ...(call ? [nameOfCall(call)] : [])];
  for (const { name, olds, fresh } of [...replies, ...skipped].filter(({ name }) => needed.includes(name))) {
    const answers = [...olds, fresh].map(decodeExchange);
    if (answers.some((answer) => outcomeOf(answer) === OK)) continue;
    const answer = decodeExchange(fresh);
    const said = answer.result?.isError ? 'a result with isError' : answerOf(answer);
    return `"${name}" fails on both builds (${said}), so only its failure was compared.`;
  }
  return undefined;
}
