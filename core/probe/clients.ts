import { failedAlike, failsOnlyUnderLoad, reachedFailing, trials } from '../census/failures.ts';
import type { Decoded, DecodedTrace } from '../decoder.ts';
import { HEADER_MISMATCH, isUnanswered, OK, outcomeOf, RATE_LIMITED, SESSION_LOST, UNAUTHORIZED } from '../outcome.ts';
import { ERROR, FIRST_MODERN, type Lane, LEGACY_REVISIONS, laneOfVersion, NEWEST_LEGACY } from '../protocol.ts';
import { describeReply, quoted } from '../replies.ts';
import type { Finding } from '../results/finding.ts';
import type { ClientFit } from '../results/probe.ts';
import { resumePoint } from '../resumption.ts';
import { disowned } from '../rules/server/agreed-version.ts';
import { blocksFallback } from '../rules/server/discovery.ts';
import { isHarmlessRefusal } from '../rules/server/results.ts';
import {
  acceptedProposals,
  advertisedIn,
  discoveries,
  isAgreed,
  isModernResult,
  onlyLaterVersions,
  proposals,
} from '../rules/server/seen.ts';
import { fallbacks } from '../rules/stdio/opening.ts';
import { RESULT_SHAPES } from '../shapes.ts';
import { groupBy, selectedVersion } from '../views.ts';
import { type Profile, sseHandshakes } from './profile.ts';

type Fit = Omit<ClientFit, 'client'>;

/** Rules whose failure means that clients throw away a result that otherwise looks usable. */
const SPOILS_RESULTS =
  /^(modern\/(result-type|cache-hints)|result\/(required-fields|field-types|tool-call|paging)|jsonrpc\/response|http\/content-type)$/;
const SAYS_NOTHING = [RATE_LIMITED, UNAUTHORIZED, 'redirected', 'http 403', 'http 503', 'http 504'];

function isTelling(decoded: Decoded): boolean {
  const outcome = outcomeOf(decoded);
  const { deliberate, reply } = decoded.exchange;
  const isWhole = reply?.ending !== 'too-large' && resumePoint(decoded) === undefined;
  return !deliberate && isWhole && !isUnanswered(outcome) && !SAYS_NOTHING.includes(outcome);
}

function isNeeded({ method = '' }: Decoded): boolean {
  return (
    ['notifications/initialized', 'server/discover'].includes(method) || RESULT_SHAPES.get(method)?.list !== undefined
  );
}

/** Whether a client's journey ends here. A call, a prompt or a read may be refused for what it asked. */
function stopsJourney(decoded: Decoded): boolean {
  const outcome = outcomeOf(decoded);
  if (outcome === OK || isHarmlessRefusal(decoded)) return false;
  return isNeeded(decoded) || outcome === HEADER_MISMATCH || outcome === SESSION_LOST;
}

function hidesTools(rule: string, evidence: Finding['evidence'], lane: Lane): boolean {
  if (rule === 'result/tools-on-one-lane') return evidence[0]?.asked === lane;
  return rule === 'result/undeclared-tools' && evidence.some(({ asked }) => asked === lane);
}

/** How the requests of a lane fare once a client has opened on it. */
function fitAfterOpening(trace: DecodedTrace, lane: Lane, findings: readonly Finding[], version: string): Fit {
  const isAsked = (one: Decoded): boolean => one.asked === lane && !one.exchange.deliberate && one.method !== undefined;
  const unlucky = [...reachedFailing(trace)].find(isAsked);
  const sent = trace.filter((one) => isAsked(one) && one.method !== 'initialize' && isTelling(one));
  const failing = [...groupBy(sent, ({ method }) => method).values()].filter((tries) => tries.some(stopsJourney));
  const erratic = unlucky ?? failing.find((tries) => tries.some((one) => outcomeOf(one) === OK))?.find(stopsJourney);
  const spoiled = findings.find(
    ({ rule, evidence }) => SPOILS_RESULTS.test(rule) && evidence.some(({ asked }) => asked === lane),
  );
  const see = spoiled && `see ${spoiled.rule}`;
  if (erratic) {
    const reason = (erratic.result && see) ?? `${erratic.method} sometimes gets ${describeReply(erratic)}`;
    return { outcome: 'intermittent', version, reason };
  }
  const failure = failing[0]?.find(stopsJourney);
  const reason = see ?? (failure && `${failure.method} gets ${describeReply(failure)}`);
  if (reason) return { outcome: 'broken', reason };
  const told = new Set(sent.map(({ method }) => method));
  const untold = trace.find((one) => isAsked(one) && isNeeded(one) && !told.has(one.method));
  if (untold) return { outcome: 'unknown', reason: `${untold.method} gets ${describeReply(untold)}` };
  const hiding = findings.find(({ rule, evidence }) => hidesTools(rule, evidence, lane));
  return hiding
    ? { outcome: 'degraded', version, reason: `zero tools: see ${hiding.rule}` }
    : { outcome: 'works', version };
}

function legacyFit(trace: DecodedTrace, revision: string, findings: readonly Finding[]): Fit {
  const dualOnly = new Set(fallbacks(trace));
  const published = proposals(trace).filter((one) => one.exchange.deliberate === undefined && !dualOnly.has(one));
  const own = published.filter(({ version }) => version === revision);
  // Only the census shows that some instances turn every handshake away, and it proposes just the newest revision.
  const census = published.filter(({ version }) => version === NEWEST_LEGACY);
  const turnedAway = census.some(isAgreed) ? census.find(({ result }) => result === undefined) : undefined;
  const [agreed, refused] = [own.find(isAgreed), own.find((one) => !isAgreed(one)) ?? turnedAway];
  const version = agreed && selectedVersion(agreed);
  const answer = refused && (selectedVersion(refused) ?? describeReply(refused));
  if (version === undefined && turnedAway === undefined) {
    if (refused === undefined) return { outcome: 'unknown' };
    const hasNoLane = acceptedProposals(trace).length === 0;
    return { outcome: 'refused', reason: hasNoLane ? 'there is no legacy lane' : `initialize gets ${answer}` };
  }
  const [disowning] = disowned(trace).get(version ?? '') ?? [];
  if (disowning) return { outcome: 'broken', reason: `${disowning.method} gets ${describeReply(disowning)}` };
  const elsewhere = new Set([...disowned(trace).values()].flat());
  const rest = elsewhere.size === 0 ? trace : trace.filter((one) => !elsewhere.has(one));
  const after = fitAfterOpening(rest, 'legacy', findings, version ?? revision);
  if (refused === undefined || after.outcome === 'broken') return after;
  return { outcome: 'intermittent', version, reason: `initialize sometimes gets ${answer}` };
}

function modernFit(trace: DecodedTrace, findings: readonly Finding[]): Fit {
  const tries = discoveries(trace).filter(isTelling);
  const [first] = tries;
  const later = onlyLaterVersions(trace);
  if (later.length > 0) return { outcome: 'refused', reason: `unless it speaks ${quoted(later.join(', '))}` };
  if (tries.some(isModernResult)) return fitAfterOpening(trace, 'modern', findings, FIRST_MODERN);
  if (first?.error?.code === ERROR.headerMismatch)
    return { outcome: 'broken', reason: `server/discover gets ${describeReply(first)}` };
  const isLegacyOnly = first !== undefined || trace[0]?.exchange.transport === 'stdio';
  return isLegacyOnly ? { outcome: 'refused', reason: `there is no ${FIRST_MODERN} lane` } : { outcome: 'unknown' };
}

function dualFit(trace: DecodedTrace, modern: Fit, legacy: Fit): Fit {
  const tries = discoveries(trace).filter((one) => ![RATE_LIMITED, 'redirected'].includes(outcomeOf(one)));
  const [first] = tries;
  if (first === undefined) return modern;
  if (onlyLaterVersions(trace).length > 0) {
    // A modern answer rules out falling back, except to a version that it lists.
    return tries.flatMap(advertisedIn).some((version) => laneOfVersion(version) === 'legacy') ? legacy : modern;
  }
  if (tries.some(isModernResult)) return modern;
  if (tries.every(blocksFallback) && acceptedProposals(trace).length > 0) {
    return { outcome: 'broken', reason: `it does not fall back on ${describeReply(first)}` };
  }
  if (modern.outcome !== 'broken') return legacy;
  const reason = 'the official SDK falls back to initialize, and a strict client fails';
  return legacy.outcome === 'works' ? { ...legacy, outcome: 'degraded', reason } : modern;
}

/** On stdio, what a fault in the opening does to a client that discovers first. */
function stdioDualFit(trace: DecodedTrace, findings: readonly Finding[], usual: Fit): Fit {
  const has = (id: string): boolean => findings.some(({ rule, level }) => rule === id && level !== 'advice');
  if (has('stdio/late-discover')) return { ...usual, outcome: 'intermittent', reason: 'if it gives up on discovery' };
  if (!has('stdio/exit-on-discover') && !has('stdio/silent-on-discover')) return usual;
  return fallbacks(trace).some(isAgreed)
    ? { ...usual, reason: 'after waiting out its timeout for discovery' }
    : { outcome: 'broken', reason: 'unless it starts a second process for initialize' };
}

/** What each kind of client would meet, read from the requests that stood in for it. */
export function clientFits(
  whole: DecodedTrace,
  { era, transport }: Profile,
  findings: readonly Finding[],
): ClientFit[] {
  if (era === 'unknown') return [];
  // One client does not make the load that the probe did.
  const shed = failedAlike(whole, failsOnlyUnderLoad(whole) ? trials(whole) : []);
  const trace = shed.size === 0 ? whole : whole.filter((one) => !shed.has(one));
  if (transport === 'http+sse') {
    const version = sseHandshakes(trace).at(-1)?.protocolVersion;
    return [
      { client: 'HTTP+SSE', ...(version ? { outcome: 'works', version: String(version) } : { outcome: 'unknown' }) },
      {
        client: 'Streamable HTTP',
        outcome: 'refused',
        reason: 'unless it falls back to the deprecated HTTP+SSE transport',
      },
    ];
  }
  const legacy = LEGACY_REVISIONS.map((one) => ({ client: `legacy ${one}`, ...legacyFit(trace, one, findings) }));
  const modern = modernFit(trace, findings);
  return [
    ...legacy,
    { ...stdioDualFit(trace, findings, dualFit(trace, modern, legacy.at(-1) as Fit)), client: 'dual-era' },
    { client: 'modern-only', ...modern },
  ];
}
