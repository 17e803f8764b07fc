import { setTimeout as delay } from 'node:timers/promises';
import { discover, greet, type Walk, walkLegacyLane } from '../../clients/diff/script.ts';
import type { Wire } from '../../clients/wire/wire.ts';
import type { Redactor } from '../../core/capture/redact.ts';
import { REDACTED } from '../../core/capture/secrets.ts';
import { type Compared, compareReplies } from '../../core/diff/compare.ts';
import { withoutNumbers } from '../../core/diff/volatile.ts';
import { CouldNotTell } from '../../core/errors.ts';
import { clip } from '../../core/evidence.ts';
import type { Exchange } from '../../core/exchange.ts';
import type { Comparison, DiffDocument, Difference, Mask } from '../../core/results/diff.ts';
import type { ToolCall } from '../../core/target.ts';
import { groupBy } from '../../core/views.ts';
import { describesItselfVariously, paired, type Replies, whyIncomplete, whyNoBaseline } from './baseline.ts';
import { SERVER_VERSION } from './rules.ts';

/** A value that varies seldom may look steady twice, so a difference earns the old build more walks. */
const MOST_OLD_WALKS = 6;
/** A count of whole seconds looks steady until the walks are this far apart. */
const TICK_MS = 1000;
const MOST_SHOWN_CHARACTERS = 300;

export interface LaneOptions {
  wires: { old: Wire; new: Wire };
  redactor: Redactor;
  call: ToolCall | undefined;
  ignored: readonly string[];
  signal: AbortSignal | undefined;
}

type Judged = Replies & Compared;

export interface LaneComparison extends Pick<DiffDocument, 'comparisons' | 'masked' | 'control' | 'couldNotTell'> {
  changed: Replies[];
}

const isShutOut = ({ reply }: Exchange): boolean => reply === undefined || reply.status === 401;

async function walked(wire: Wire, side: string, call: ToolCall | undefined): Promise<Walk> {
  const walk = await walkLegacyLane(wire, call);
  // One refusal may be the change. A build that now refuses the handshake too has died, or its token has expired.
  const again = [...walk.values()].some(isShutOut) ? await greet(wire) : undefined;
  if (wire.stopped !== undefined) throw new CouldNotTell(`The ${side} build: ${wire.stopped}`);
  if (again && isShutOut(again)) {
    const what = again.reply ? 'began to answer 401' : 'stopped answering';
    throw new CouldNotTell(`The ${side} build ${what} during the comparison.`);
  }
  return walk;
}

function judged(replies: Replies, { ignored }: LaneOptions): Judged {
  return { ...replies, ...compareReplies(replies.olds, replies.fresh, ignored) };
}

const differs = ({ differences }: Compared): boolean => differences.length > 0;

/** Differences are found in the raw replies, so that redaction hides none, and quoted from the redacted ones. */
function quoted({ olds, fresh, differences }: Judged, { redactor, ignored }: LaneOptions): Difference[] {
  if (differences.length === 0) return [];
  const safe = compareReplies(redactor.trace(olds), redactor.exchange(fresh), ignored).differences;
  const byPlace = new Map(safe.map((difference) => [`${difference.change} ${difference.where}`, difference]));
  return differences.map(({ where, change }) => {
    const shown = byPlace.get(`${change} ${where}`) ?? { old: REDACTED, new: REDACTED };
    const [old, now] = [clip(shown.old, MOST_SHOWN_CHARACTERS), clip(shown.new, MOST_SHOWN_CHARACTERS)];
    return { where: redactor.text(where), change, old, new: now };
  });
}

function masksOf(replies: readonly Judged[], { redactor }: LaneOptions): Mask[] {
  const masks = replies.flatMap(({ masked }) => [...masked]);
  return [...groupBy(masks, (mask) => mask.join()).values()].map((same) => {
    const [where, reason] = same[0] as [string, string];
    return { where: redactor.text(where), reason, exchanges: same.length };
  });
}

/** One more field in a real result, put through the same masks. If that goes unseen, so would a real change. */
function plantedControl(replies: readonly Replies[], options: LaneOptions): DiffDocument['control'] {
  const opening = /"result"\s*:\s*\{(?!\s*\})/;
  const sample = replies.find(({ olds }) => opening.test(olds[0]?.reply?.body ?? ''));
  const original = sample?.olds[0];
  if (!sample || !original?.reply)
    throw new CouldNotTell('The old build served no legacy request, so there is nothing to compare.');
  const fresh = {
    ...original,
    reply: { ...original.reply, body: original.reply.body.replace(opening, '$&"planted":true,') },
  };
  const [seen] = quoted(judged({ ...sample, fresh }, options), options);
  if (!seen) throw new CouldNotTell('A change planted as a control went unseen, so too much is masked to tell.');
  return { source: 'planted change', seen };
}

async function modernControl(options: LaneOptions): Promise<DiffDocument['control'] | undefined> {
  const { wires } = options;
  const [first, fresh, second] = [await discover(wires.old), await discover(wires.new), await discover(wires.old)];
  if ([first, fresh, second].some(({ reply }) => reply === undefined)) return undefined;
  const [seen] = quoted(judged({ name: 'server/discover', olds: [first, second], fresh }, options), options);
  return seen && { source: 'modern lane', seen };
}

function mayBeClock({ where, old, new: fresh }: Difference): boolean {
  const isNever = ['status', 'error.code', 'result.protocolVersion', SERVER_VERSION].includes(where);
  return !isNever && withoutNumbers(old) === withoutNumbers(fresh);
}

/** The new build is walked between two walks of the old, so that whatever moves with the clock is seen to move. */
async function walkBoth(options: LaneOptions): Promise<{ olds: Walk[]; fresh: Walk }> {
  const { wires, call, signal } = options;
  const olds = [await walked(wires.old, 'old', call)];
  const tickedAt = performance.now() + TICK_MS;
  const fresh = await walked(wires.new, 'new', call);
  for (;;) {
    olds.push(await walked(wires.old, 'old', call));
    const { replies } = paired(olds, fresh);
    const differences = replies.flatMap((one) => judged(one, options).differences);
    const isSettled = differences.length === 0 && !replies.some(describesItselfVariously);
    if (isSettled || olds.length === MOST_OLD_WALKS) return { olds, fresh };
    if (olds.length === MOST_OLD_WALKS - 1 && differences.some(mayBeClock))
      await delay(Math.max(0, tickedAt - performance.now()), undefined, { signal });
  }
}

export async function compareLegacyLane(options: LaneOptions): Promise<LaneComparison> {
  const { wires, call, redactor } = options;
  const { olds, fresh } = await walkBoth(options);
  const pairs = paired(olds, fresh);
  const replies = pairs.replies.map((one) => judged(one, options));
  redactor.trace([...wires.old.trace, ...wires.new.trace]);
  const planted = plantedControl(replies, options);
  const unsound = whyNoBaseline(pairs);
  if (unsound !== undefined) throw new CouldNotTell(unsound);
  const skipped = pairs.skipped.map(({ name, reason }): Mask => ({ where: `all of "${name}"`, reason, exchanges: 1 }));
  const incomplete = whyIncomplete(pairs, call);
  return {
    comparisons: replies.map((one): Comparison => ({ exchange: one.name, differences: quoted(one, options) })),
    masked: [...masksOf(replies, options), ...skipped],
    control: (await modernControl(options)) ?? planted,
    changed: replies.filter(differs),
    couldNotTell: incomplete && redactor.text(incomplete),
  };
}
