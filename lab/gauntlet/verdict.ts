import { conversations } from '../../core/conversations.ts';
import { decodeTrace } from '../../core/decode.ts';
import type { DecodedTrace } from '../../core/decoder.ts';
import type { Trace } from '../../core/exchange.ts';
import { judgeKnowing } from '../../core/explain/judge-capture.ts';
import { type Era, isRevision, LEGACY_REVISIONS, laneOfVersion, NEWEST_LEGACY } from '../../core/protocol.ts';
import type { Walk } from '../../core/results/gauntlet.ts';
import { CLIENT_RULES } from '../../core/rules/client/index.ts';
import { versionsUsed } from '../../core/rules/client/shared.ts';
import { handshakes, selectedVersion } from '../../core/views.ts';
import { told } from '../../core/words.ts';
import type { Behaviour } from './behaviours.ts';

export interface Attempt {
  behaviour: Behaviour;
  trace: Trace;
  /** False where the lab stopped waiting, so that the client might yet have done more. */
  finished: boolean;
}

/** What is declared of a client. The rest is read from its attempts. */
export interface Contender {
  name: string;
  era?: Era | undefined;
  versions?: readonly string[] | undefined;
}

type Judged = Pick<Walk, 'verdict' | 'detail'>;

function eraOf(versions: readonly string[]): Era | undefined {
  const lanes = new Set(versions.map(laneOfVersion));
  return lanes.size > 1 ? 'dual' : [...lanes][0];
}

export function whyNotFor(era: Era | undefined, { eras }: Behaviour): string | undefined {
  return era === undefined || eras.includes(era) ? undefined : `It speaks only the ${era} era.`;
}

function withoutVerdict({ id }: Behaviour, trace: DecodedTrace, versions: readonly string[] | undefined): Judged {
  const last = trace.findLast(({ method }) => method !== undefined);
  if (last === undefined) return { verdict: 'untested', detail: 'It sent no request.' };
  const [handshake] = handshakes(trace);
  const offered = handshake && selectedVersion(handshake);
  if (id !== 'counter-offer' || offered === undefined)
    return { verdict: 'untested', detail: `It went no further after ${told(last)}.` };
  if (offered === handshake?.version)
    return { verdict: 'not-applicable', detail: `No revision is older than its ${offered}.` };
  if (versions?.includes(offered) === false)
    return { verdict: 'not-applicable', detail: `It does not support ${offered}.` };
  return {
    verdict: 'untested',
    detail: `It stopped when offered ${offered}, which is a fault only if it supports that version.`,
  };
}

/** Judges one client's attempts together, since one may show a version or an era that another depends on. */
export function judgeAttempts(contender: Contender, attempts: readonly Attempt[]): Walk[] {
  const traces = attempts.map(({ trace }) => decodeTrace(trace));
  const used = traces.flatMap((trace) => conversations(trace).flatMap(versionsUsed)).filter(isRevision);
  const hasUnusedLegacy = contender.era === 'dual' && eraOf(used) !== 'dual';
  const clientVersions = contender.versions ?? [...new Set(hasUnusedLegacy ? [...used, NEWEST_LEGACY] : used)];
  // That a client has used only the modern lane so far does not show that it has no other.
  const shownEra = contender.versions || eraOf(used) !== 'modern' ? eraOf(clientVersions) : undefined;
  return attempts.map(({ behaviour, finished }, at): Walk => {
    const trace = traces[at] ?? [];
    const serverVersions = behaviour.id.startsWith('legacy-') ? LEGACY_REVISIONS : undefined;
    const { findings, passed } = judgeKnowing(trace, { clientVersions, serverVersions, finished }, CLIENT_RULES);
    const fault = findings.find(({ level }) => level !== 'advice');
    const whyNot = whyNotFor(contender.era ?? shownEra, behaviour);
    let judged = withoutVerdict(behaviour, trace, contender.versions);
    if (fault) judged = { verdict: 'fail', detail: `${fault.actual}.` };
    else if (passed.includes(behaviour.rule)) judged = { verdict: 'pass', detail: behaviour.expected };
    else if (whyNot) judged = { verdict: 'not-applicable', detail: whyNot };
    return { client: contender.name, behaviour: behaviour.id, ...judged, findings, asExpected: fault === undefined };
  });
}
