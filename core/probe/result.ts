import { censusOf } from '../census/census.ts';
import { failsOnlyUnderLoad, trials } from '../census/failures.ts';
import { describeTrial } from '../census/kinds.ts';
import type { Decoded, DecodedTrace } from '../decoder.ts';
import { asObject } from '../jsonrpc.ts';
import { judge } from '../judge.ts';
import { FIRST_MODERN, REVISIONS } from '../protocol.ts';
import { describeReply, quoted } from '../replies.ts';
import type { ProbeResult, Rung } from '../results/probe.ts';
import { onlyLaterVersions } from '../rules/server/seen.ts';
import { groupBy, withMethod } from '../views.ts';
import { whyNoVerdict } from './cause.ts';
import { clientFits } from './clients.ts';
import { type Profile, profileOf } from './profile.ts';

/** What the trace does not say. None of it bears on the era, the versions or the findings. */
export interface Context {
  target: string;
  ladder: readonly (readonly [request: string, exchange: number])[];
  stopped: string | undefined;
  /** The tool that the user named. */
  tool: string | undefined;
}

function rungsOf(trace: DecodedTrace, ladder: Context['ladder']): Rung[] {
  return ladder.flatMap(([request, exchange]) => {
    const decoded = trace[exchange];
    return decoded
      ? { request, reply: describeReply(decoded), asked: decoded.asked, answered: decoded.answered, exchange }
      : [];
  });
}

function toolCounts(trace: DecodedTrace, { era }: Profile): ProbeResult['tools'] {
  const lists = withMethod(trace, 'tools/list').filter(({ result }) => Array.isArray(result?.tools));
  const namesIn = ({ result }: Decoded): unknown[] => [result?.tools].flat().map((tool) => asObject(tool)?.name);
  // A lax legacy server answers a modern request too, which does not give it a modern lane.
  const lanes = [...groupBy(lists, ({ asked }) => (era === 'legacy' && asked === 'modern' ? undefined : asked))];
  return Object.fromEntries(lanes.map(([lane, pages]) => [lane, new Set(pages.flatMap(namesIn)).size]));
}

/** The user asked for a call to be judged, so a probe that judged none has not passed. */
function whyNoCall(trace: DecodedTrace, { transport }: Profile, tool: string | undefined): string | undefined {
  const calls = withMethod(trace, 'tools/call');
  if (tool === undefined || calls.some(({ result }) => result !== undefined)) return undefined;
  if (transport === 'http+sse') return 'Over HTTP+SSE only the handshake is probed, so --call was not used.';
  if (calls[0] === undefined) return `The server lists no tool named ${quoted(tool)}, so nothing was called.`;
  return `The call of ${quoted(tool)} gave no result to judge: it got ${describeReply(calls[0])}.`;
}

/** The probe's own client is not under test, and neither is a transport that was not used. */
function isAbout({ transport }: Profile, rule: string): boolean {
  return !(transport === 'stdio' ? /^(client|path|fleet|http|cors|session)\// : /^(client|stdio)\//).test(rule);
}

function whyNoModernVerdict(trace: DecodedTrace, { era }: Profile): string | undefined {
  const later = onlyLaterVersions(trace);
  if (later.length === 0) return undefined;
  const subject = era === 'modern' ? 'The server' : 'Its modern lane';
  return `${subject} speaks only ${quoted(later.join(', '))}, and this mcp-lab knows revisions up to ${REVISIONS.at(-1)}. That is no fault, but it turns away clients of ${FIRST_MODERN}. To judge it, use a newer mcp-lab.`;
}

function whyNoVersion({ versions, advertised }: Profile): string | undefined {
  if (versions.length > 0) return undefined;
  const claims = advertised.length > 0 ? ` It advertises ${quoted(advertised.join(', '))}.` : '';
  return `It speaks MCP, but served no revision that this lab knows.${claims}`;
}

/** Requests failed and no rule found out why, which is not a pass. */
function whyUnexplained(trace: DecodedTrace, clients: ProbeResult['clients']): string | undefined {
  const [trial] = failsOnlyUnderLoad(trace) ? [] : trials(trace);
  if (trial) return `${describeTrial(trial)} A rate limit, an outage or a failing instance would each do that.`;
  const harmed = clients.find(({ outcome }) => outcome === 'broken' || outcome === 'intermittent');
  return harmed && `For a ${harmed.client} client, ${harmed.reason}, and the wire does not show why.`;
}

export function resultOf(trace: DecodedTrace, { target, ladder, stopped, tool }: Context): ProbeResult {
  const profile = profileOf(trace);
  const { findings, untested, passed } = judge(trace);
  const isSampled = profile.transport === 'streamable-http' && profile.era !== 'unknown';
  const clients = clientFits(trace, profile, findings);
  const hasFault = findings.some(({ level }) => level !== 'advice');
  const doubt = hasFault ? undefined : (whyNoVersion(profile) ?? whyUnexplained(trace, clients));
  return {
    format: 1,
    kind: 'probe',
    target,
    ...profile,
    couldNotTell:
      whyNoVerdict(trace, profile, stopped) ??
      whyNoModernVerdict(trace, profile) ??
      doubt ??
      whyNoCall(trace, profile, tool),
    tools: toolCounts(trace, profile),
    clients,
    findings,
    untested: untested.filter(({ rule }) => isAbout(profile, rule)),
    passed: passed.filter((rule) => isAbout(profile, rule)),
    census: isSampled ? censusOf(trace) : undefined,
    ladder: rungsOf(trace, ladder),
    requests: trace.length,
  };
}
