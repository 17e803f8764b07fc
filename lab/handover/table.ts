import pLimit from 'p-limit';
import { openHttpWire } from '../../clients/wire/http.ts';
import type { Redactor } from '../../core/capture/redact.ts';
import { decodeExchange } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import { evidenceOf } from '../../core/evidence.ts';
import { ERAS, type Era } from '../../core/protocol.ts';
import type { Evidence } from '../../core/results/finding.ts';
import type { Handover, HandoverSection } from '../../core/results/handover.ts';
import type { Target } from '../../core/target.ts';
import { converse, failureToList, type Walked } from './conversation.ts';
import { poolsOf } from './pools.ts';

const ROWS_AT_ONCE = 3;

export interface Build {
  name: string;
  target: Target;
  /** Lends a second instance, or says why there can be none. */
  twin(): Promise<{ target: Target; release(): Promise<void> } | string>;
}

export interface TableOptions {
  redactor: Redactor;
  signal?: AbortSignal | undefined;
  progress?: (done: number, total: number) => void;
}

type Entry = Omit<Handover, 'evidence'> & { shown?: Evidence[] };
type Walks = Record<Era, Walked>;

/** One conversation for each era of client. A tool is called only if it was named for both builds. */
async function walkAll(
  from: Target,
  to: Target,
  signal: AbortSignal | undefined,
  eras: readonly Era[] = ERAS,
): Promise<Walks> {
  const first = openHttpWire(from, { signal });
  const second = to === from ? first : openHttpWire(to, { signal });
  const call = from.call?.tool === to.call?.tool ? from.call : undefined;
  try {
    const walks: Partial<Walks> = {};
    for (const era of eras) walks[era] = await converse(era, first, second, call);
    return walks as Walks;
  } finally {
    await Promise.all([...new Set([first, second])].map((wire) => wire.close()));
  }
}

function entryOf(
  pair: Pick<Handover, 'client' | 'from' | 'to'>,
  alone: Walked,
  handed: Walked | string,
  redactor: Redactor,
): Entry {
  if (alone.failure !== undefined) {
    const { isUntold, reason } = alone.failure;
    return { ...pair, outcome: isUntold ? 'not-run' : 'cannot-open', reason: redactor.text(reason) };
  }
  if (typeof handed === 'string') return { ...pair, outcome: 'not-run', reason: redactor.text(handed) };
  const { opening, version } = handed;
  const failure = handed.failure ?? failureToList(alone.listing, handed.listing);
  if (failure === undefined) return { ...pair, outcome: 'holds', version };
  const show = ({ exchange }: Decoded, at: number): Evidence =>
    evidenceOf(decodeExchange(redactor.exchange(exchange), at));
  const shown = [opening, failure.at].map(show);
  const reason = redactor.text(failure.reason);
  // The opening worked a moment ago, so its failure is no fault of the handover.
  if (failure.isUntold || failure.at === opening) return { ...pair, outcome: 'not-run', reason };
  return { ...pair, outcome: 'breaks', version, reason, shown };
}

async function rowOf(from: Build, builds: readonly Build[], { signal, redactor }: TableOptions): Promise<Entry[]> {
  const alone = await walkAll(from.target, from.target, signal);
  const eras = ERAS.filter((era) => alone[era].failure === undefined);
  async function handTo(to: Build): Promise<Walks | string> {
    if (to !== from || eras.length === 0) return walkAll(from.target, to.target, signal, eras);
    const twin = await from.twin();
    return typeof twin === 'string' ? twin : walkAll(from.target, twin.target, signal, eras).finally(twin.release);
  }
  const entries: Entry[] = [];
  for (const to of builds) {
    const handed = await handTo(to);
    for (const client of ERAS) {
      const pair = { client, from: from.name, to: to.name };
      entries.push(entryOf(pair, alone[client], typeof handed === 'string' ? handed : handed[client], redactor));
    }
  }
  return entries;
}

/** Hands a conversation over between every ordered pair of builds, for each era of client. */
export async function handoverTable(
  builds: readonly Build[],
  options: TableOptions,
): Promise<Extract<HandoverSection, { status: 'ran' }>> {
  let done = 0;
  const limit = pLimit(ROWS_AT_ONCE);
  async function fill(from: Build): Promise<Entry[]> {
    const row = await rowOf(from, builds, options);
    options.progress?.(++done, builds.length);
    return row;
  }
  const rows = await Promise.all(builds.map((from) => limit(fill, from)));
  const exchanges: Evidence[][] = [];
  const positions = new Map<string, number>();
  const handovers = rows.flat().map(({ shown, ...handover }): Handover => {
    if (shown === undefined) return handover;
    // A dual-era client's conversation is also that of one of the other two.
    const key = [handover.from, handover.to, handover.version, handover.reason].join('\n');
    if (!positions.has(key)) positions.set(key, exchanges.push(shown) - 1);
    return { ...handover, evidence: positions.get(key) };
  });
  const names = builds.map(({ name }) => name);
  return { status: 'ran', builds: names, handovers, pools: poolsOf(names, handovers), exchanges };
}
