import { probe } from '../../clients/probe/probe.ts';
import { TOOL } from '../../core/catalogue.ts';
import { decodeTrace } from '../../core/decode.ts';
import type { Trace } from '../../core/exchange.ts';
import { type Era, NEWEST_MODERN, specLink } from '../../core/protocol.ts';
import type { Finding } from '../../core/results/finding.ts';
import type { ProbeResult } from '../../core/results/probe.ts';
import type { RunServer } from '../../core/results/run.ts';
import { handshakes } from '../../core/views.ts';
import { BUILDS, type Build } from '../../servers/builds.ts';
import { type LabServer, type Replica, replicasOf } from '../lab.ts';
import type { MatrixContext } from './context.ts';
import { type ServerProfile, versionsFor } from './profile.ts';

export interface Surveyed {
  summary: RunServer;
  /** The name by which known deviations refer to it. */
  subject: string;
  /** Absent where the era is neither declared nor clear from the probe. */
  profile?: ServerProfile | undefined;
}

function profileOf(
  server: LabServer,
  era: Era,
  build: Build | undefined,
  probed: ProbeResult,
  trace: Trace,
): ServerProfile {
  const sessions = server.sessions ?? build?.sessions;
  const transport = probed.transport === 'http+sse' ? 'http-sse' : 'streamable-http';
  const issuesIds = (): boolean => handshakes(decodeTrace(trace)).some(({ sessionIssued }) => sessionIssued);
  return {
    era,
    versions: versionsFor(era, server.versions ?? build?.versions ?? probed.versions),
    transport: build?.transport ?? transport,
    sessions: sessions ?? (transport === 'http-sse' || issuesIds()),
    features: server.features ?? build?.features ?? {},
    isProbed: sessions === undefined,
    isBuiltin: build !== undefined,
    catalogue: build !== undefined || server.catalogue === true,
    spoilsModernLane: build?.specimen ?? false,
  };
}

function wrongEra({ name, era }: LabServer, probed: ProbeResult): Finding[] {
  if (era === undefined || probed.era === era || probed.era === 'unknown') return [];
  return [
    {
      rule: 'lab/declared-era',
      level: 'hazard',
      blame: 'fleet',
      summary: `${name} is not of the era that the lab file declares, so routing by its era is unsafe.`,
      expected: `A ${era} server.`,
      actual: `It is ${probed.era}, and served ${probed.versions.join(', ')}.`,
      fix: `Deploy the build that you meant, or correct servers.${name}.era.`,
      spec: specLink(NEWEST_MODERN, 'basic/versioning#compatibility-matrix'),
      evidence: [],
    },
  ];
}

/** Starts and probes a server's first replica. Without `isJudged`, it only learns what predictions need. */
export async function survey(server: LabServer, context: MatrixContext, isJudged: boolean): Promise<Surveyed> {
  const { lab, launcher, ledger, redactor, deviations, timeoutMs } = context;
  const { name, specimen } = server;
  const build = BUILDS.find((candidate) => candidate.name === server.builtin);
  const subject = build?.name ?? (BUILDS.some((other) => other.name === name) ? `your ${name}` : name);
  const sdk = server.sdk ?? (build && `${build.sdk.package} ${build.sdk.version}`);
  const known = { name, era: server.era ?? build?.era, sdk, about: server.about ?? build?.about, specimen };
  const unknown = (notRun: string): Surveyed => ({
    subject,
    summary: { ...known, era: known.era ?? 'unknown', notRun },
  });
  const lack = launcher.whyNot(name);
  if (lack) return unknown(lack);

  const { url } = await launcher.instance(replicasOf(server)[0] as Replica);
  const call = (build ?? server.catalogue) ? { tool: TOOL.echo, arguments: { text: 'probe' } } : lab.call;
  const target = { url, headers: server.headers, call };
  const { result, trace } = await probe(target, { timeoutMs, signal: launcher.signal, secrets: lab.secrets });
  if (result.couldNotTell !== undefined) {
    await launcher.checkAlive();
    const reason = redactor.text(`${name}: ${result.couldNotTell}`);
    ledger.obstacles.add(reason);
    if (result.era === 'unknown') return unknown(reason);
  }

  const rules = result.findings.map(({ rule }) => rule);
  const explained = isJudged ? deviations.explain({ place: 'probe', subjects: [subject], rules }) : [];
  const counts = ({ rule, level }: Finding): boolean =>
    !specimen && !(build && level === 'advice') && !explained.some((deviation) => deviation.rule === rule);
  const mislabelled = ledger.record(
    { findings: wrongEra(server, result), untested: [], passed: [] },
    () => name,
    () => true,
  );
  const findings = [...mislabelled, ...(isJudged ? ledger.record(result, () => name, counts) : [])];
  const har = ledger.saveTrace(`probes/${name}`, trace);
  const era = known.era ?? result.era;
  return {
    subject,
    summary: {
      ...known,
      era,
      probe: { era: result.era, versions: result.versions, passed: result.passed.length, findings, har },
    },
    profile: era === 'mixed' || era === 'unknown' ? undefined : profileOf(server, era, build, result, trace),
  };
}
