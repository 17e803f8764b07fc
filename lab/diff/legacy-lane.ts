import { discover, greet, nameOfCall, STREAM, type Walk, walkLegacyLane } from '../../clients/diff/script.ts';
import type { Wire } from '../../clients/wire/wire.ts';
import type { Redactor } from '../../core/capture/redact.ts';
import { REDACTED } from '../../core/capture/secrets.ts';
import { type Compared, compareReplies } from '../../core/diff/compare.ts';
import { CouldNotTell } from '../../core/errors.ts';
import { clip } from '../../core/evidence.ts';
import type { Exchange } from '../../core/exchange.ts';
import type { Comparison, DiffDocument, Difference, Mask } from '../../core/results/diff.ts';
import type { ToolCall } from '../../core/target.ts';
import { groupBy } from '../../core/views.ts';

const LEAST_COMPARED = 25;
const LEAST_OLD_WALKS = 2;
/** A value that varies seldom may look steady twice, so a difference earns the old build more walks. */
const MOST_OLD_WALKS = 6;
const MOST_SHOWN_CHARACTERS = 300;

export interface LaneOptions {
  wires: { old: Wire; new: Wire };
  redactor: Redactor;
  call: ToolCall | undefined;
  ignored: readonly string[];
}

/** One request's replies: several from the old build, one from the new. */
export interface Replies {
  name: string;
  olds: Exchange[];
  fresh: Exchange;
}

type Judged = Replies & Compared;

export interface LaneComparison extends Pick<DiffDocument, 'comparisons' | 'masked' | 'control'> {
  changed: Replies[];
}

function isLate({ failure, reply }: Exchange): boolean {
  return failure?.kind === 'timeout' || reply?.ending === 'timeout';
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

/** Sets the walks side by side. A request to which the old build has no one answer is no baseline. */
function paired(olds: readonly Walk[], fresh: Walk): { replies: Replies[]; skipped: Mask[] } {
  const replies: Replies[] = [];
  const skipped: Mask[] = [];
  for (const [name, after] of fresh) {
    const asked = olds.flatMap((walk) => walk.get(name) ?? []);
    const before = asked.filter((one) => one.reply !== undefined && !isLate(one));
    const statuses = new Set(before.map(({ reply }) => reply?.status));
    const skip = (reason: string): unknown => skipped.push({ where: `all of "${name}"`, reason, exchanges: 1 });
    if (asked.length < LEAST_OLD_WALKS) continue;
    if (before.length < LEAST_OLD_WALKS) skip('the old build did not answer');
    else if (statuses.size > 1) skip('its status varies on the old build');
    else if (name === STREAM && isLate(after)) skip('the new build sent no headers in time');
    else if (isLate(after)) throw new CouldNotTell(`The new build did not answer "${name}" in time. Raise --timeout.`);
    else replies.push({ name, olds: before, fresh: after });
  }
  return { replies, skipped };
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

/** The new build is walked between two walks of the old, so that whatever moves with the clock is seen to move. */
export async function compareLegacyLane(options: LaneOptions): Promise<LaneComparison> {
  const { wires, call } = options;
  const olds = [await walked(wires.old, 'old', call)];
  const fresh = await walked(wires.new, 'new', call);
  do olds.push(await walked(wires.old, 'old', call));
  while (olds.length < MOST_OLD_WALKS && paired(olds, fresh).replies.some((one) => differs(judged(one, options))));

  const { replies: pairs, skipped } = paired(olds, fresh);
  const replies = pairs.map((one) => judged(one, options));
  options.redactor.trace([...wires.old.trace, ...wires.new.trace]);
  const planted = plantedControl(replies, options);
  if (replies.length < LEAST_COMPARED) {
    throw new CouldNotTell(
      `The old build answered only ${replies.length} requests the same way each time, and ${LEAST_COMPARED} are needed. Compare single instances, not fleets.`,
    );
  }
  if (call && !replies.some(({ name }) => name === nameOfCall(call))) {
    throw new CouldNotTell(
      `The old build gave no steady answer to the call of ${call.tool}, so it cannot be compared.`,
    );
  }
  const comparisons = replies.map((one): Comparison => ({ exchange: one.name, differences: quoted(one, options) }));
  return {
    comparisons,
    masked: [...masksOf(replies, options), ...skipped],
    control: (await modernControl(options)) ?? planted,
    changed: replies.filter(differs),
  };
}
