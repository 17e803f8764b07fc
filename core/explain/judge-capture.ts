import { conversations, endpointOf } from '../conversations.ts';
import type { Decoded, DecodedTrace } from '../decoder.ts';
import { type Judgement, judge } from '../judge.ts';
import type { Finding } from '../results/finding.ts';
import { judgeEach, type Verdict } from '../rule.ts';
import type { ClientRule, Known } from '../rules/client/shared.ts';
import { RULES } from '../rules/index.ts';
import { groupBy, handshakes, selectedVersion } from '../views.ts';

export const ECHO_RULE = 'negotiation/echo';

export interface CaptureJudgement extends Judgement {
  /** For each exchange that shows a violation or a hazard, the first such finding. Evidence quotes only a few. */
  faults: ReadonlyMap<Decoded, Finding>;
}

/** The rule has to find a version in another handshake to know that it is supported. Here the user has said so. */
function judgeEcho(trace: DecodedTrace, supported: readonly string[]): Verdict {
  return judgeEach(
    handshakes(trace).filter((one) => supported.includes(one.version ?? '') && selectedVersion(one)),
    'No handshake proposed a version in --server-versions.',
    (one) =>
      selectedVersion(one) === one.version
        ? undefined
        : `${one.version}, which is in --server-versions, was answered with ${selectedVersion(one)}`,
    'protocolVersion',
  );
}

/** Judges as `judge` does, and tells the rules that can use it what is known besides the trace. */
export function judgeKnowing(
  trace: DecodedTrace,
  known: Known,
  rules: readonly ClientRule[] = RULES,
): CaptureJudgement {
  const verdictOf = (rule: ClientRule): Verdict =>
    rule.id === ECHO_RULE && known.serverVersions ? judgeEcho(trace, known.serverVersions) : rule.judge(trace, known);
  const verdicts = new Map(rules.map((rule) => [rule.id, verdictOf(rule)]));
  const judgement = judge(
    trace,
    rules.map((rule) => ({ ...rule, judge: () => verdicts.get(rule.id) as Verdict })),
  );
  const faults = new Map<Decoded, Finding>();
  for (const finding of judgement.findings) {
    const verdict = verdicts.get(finding.rule);
    if (finding.level === 'advice' || verdict?.status !== 'fail') continue;
    for (const decoded of verdict.exchanges) if (!faults.has(decoded)) faults.set(decoded, finding);
  }
  return { ...judgement, faults };
}

/** Rules take a trace to be of one server, but a browser or a host talks to several, whose differences are no fault. */
export function judgeEachServer(trace: DecodedTrace, known: Known): CaptureJudgement {
  const homes = new Map<Decoded, string>();
  for (const { turns, stream } of conversations(trace)) {
    if (stream) for (const { decoded } of turns) homes.set(decoded, endpointOf(stream));
  }
  const servers = [...groupBy(trace, (decoded) => homes.get(decoded) ?? endpointOf(decoded)).values()];
  if (servers.length === 1) return judgeKnowing(trace, known);
  const judgements = servers.map((own) => judgeKnowing(own, known));
  const findings = judgements.flatMap((judgement) => judgement.findings);
  const failed = new Set(findings.map(({ rule }) => rule));
  const passed = new Set(judgements.flatMap((judgement) => judgement.passed).filter((rule) => !failed.has(rule)));
  const untested = (judgements[0]?.untested ?? []).filter(({ rule }) => !failed.has(rule) && !passed.has(rule));
  return { findings, passed: [...passed], untested, faults: new Map(judgements.flatMap(({ faults }) => [...faults])) };
}
