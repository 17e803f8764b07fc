import { probe } from '../../clients/probe/probe.ts';
import { TOOL } from '../../core/catalogue.ts';
import { decodeTrace } from '../../core/decode.ts';
import type { DecodedTrace } from '../../core/decoder.ts';
import { clip } from '../../core/evidence.ts';
import { findingOf } from '../../core/judge.ts';
import { FIRST_MODERN, REVISIONS, specLink } from '../../core/protocol.ts';
import type { Finding } from '../../core/results/finding.ts';
import type { ProbeResult } from '../../core/results/probe.ts';
import type { RunServer } from '../../core/results/run.ts';
import type { Rule } from '../../core/rule.ts';
import { handshakes, withMethod } from '../../core/views.ts';
import { pathOf } from '../compose/addresses.ts';
import { hasCatalogue, type LabServer, type Replica, replicasOf } from '../lab.ts';
import type { MatrixContext } from './context.ts';
import type { ServerProfile } from './profile.ts';
import { isRejection } from './reading.ts';

/** Anything may stand behind a user's server, but a census of one of the lab's own has nothing to find. */
const SAMPLES_OF_ONE_PROCESS = 3;
const MOST_QUOTED_CHARACTERS = 200;

export interface Probed extends Pick<ServerProfile, 'transport' | 'sessions'> {
  summary: NonNullable<RunServer['probe']>;
}

export const DECLARED_ERA: Omit<Rule, 'judge'> = {
  id: 'lab/declared-era',
  level: 'hazard',
  blame: 'fleet',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/versioning#compatibility-matrix'),
  summary: 'A server is not of the era that the lab file declares, so routing by its era is unsafe.',
  expected: 'The era that the probe proves is the one in the lab file.',
  fix: "Deploy the build that you meant, or correct the server's era in the lab file.",
};

function wrongEra({ name, era }: LabServer, probed: ProbeResult): Finding[] {
  if (era === undefined || probed.era === era) return [];
  return [
    findingOf(DECLARED_ERA, {
      summary: `${name} is not of the era that the lab file declares, so routing by its era is unsafe.`,
      expected: `A ${era} server.`,
      actual: `It is ${probed.era}, and served ${probed.versions.join(', ')}.`,
      fix: `Deploy the build that you meant, or correct servers.${name}.era.`,
      exchanges: [],
    }),
  ];
}

function recordFindings(server: LabServer, subject: string, result: ProbeResult, context: MatrixContext): number[] {
  const rules = result.findings.map(({ rule }) => rule);
  const known = context.deviations.explain({ place: 'probe', subjects: [subject], rules });
  // Advice is for a server's owner, and a real SDK under the lab's own catalogue has none.
  const counts = ({ rule, level }: Finding): boolean =>
    !server.specimen && !(hasCatalogue(server) && level === 'advice') && !known.some((entry) => entry.rule === rule);
  return context.ledger.record(result, () => server.name, counts);
}

/** Whether the tool is not listed, or turned down or outlasted every call: a wrong name, arguments or --timeout. */
function rejectsCall(trace: DecodedTrace): boolean {
  return soundCalls(trace).every(
    ({ response, exchange }) =>
      isRejection(response) || exchange.failure?.kind === 'timeout' || exchange.reply?.ending === 'timeout',
  );
}

const soundCalls = (trace: DecodedTrace): DecodedTrace =>
  withMethod(trace, 'tools/call').filter(({ exchange }) => exchange.deliberate === undefined);

function toolError(tool: string, trace: DecodedTrace): string {
  const said = clip(JSON.stringify(soundCalls(trace)[0]?.result?.content ?? []), MOST_QUOTED_CHARACTERS);
  return `The tool "${tool}" reported an error for every call, so check its arguments: ${said}.`;
}

function pathHint(server: LabServer, trace: DecodedTrace): string {
  if (server.url !== undefined || !trace.every(({ status }) => status === 404)) return '';
  return ` The lab asked at ${pathOf(server)}; give another as servers.${server.name}.path.`;
}

/** Keeps the run from passing. */
function unjudged(server: string, why: string, { redactor, ledger }: MatrixContext): { notRun: string } {
  const notRun = redactor.text(`${server}: ${why}`);
  ledger.obstacles.add(notRun);
  return { notRun };
}

/** Probes a server's first replica, or says why that told nothing. Without a `subject`, only its era is judged. */
export async function probeServer(
  server: LabServer,
  subject: string | undefined,
  context: MatrixContext,
): Promise<Probed | { notRun: string }> {
  const { lab, launcher, ledger, redactor, timeoutMs } = context;
  const { name, headers } = server;
  const instance = await launcher.instance(replicasOf(server)[0] as Replica);
  const call = hasCatalogue(server) ? { tool: TOOL.echo, arguments: { text: 'probe' } } : lab.call;
  const { url } = instance;
  const samples = hasCatalogue(server) ? SAMPLES_OF_ONE_PROCESS : undefined;
  const options = { samples, timeoutMs, signal: launcher.signal, redactor };
  const { result, trace } = await probe({ url, headers, call }, options);
  const isSse = result.transport === 'http+sse';
  const decoded = decodeTrace(trace);
  // Over HTTP+SSE the probe calls no tool, but that transport's client does.
  const rejected = !isSse && !hasCatalogue(server) && rejectsCall(decoded) ? call : undefined;
  if (rejected) context.rejectingCall.add(name);
  const found = URL.parse(result.target)?.pathname ?? '/';
  const isElsewhere = new URL(url).pathname === '/' && found !== '/';
  if (isElsewhere && server.url === undefined) {
    return unjudged(name, `Its endpoint is ${found}. Correct servers.${name}.path.`, context);
  }
  // Given a bare origin, the probe finds the usual path, and every stage has to go there too.
  if (isElsewhere) server.url = instance.url = Object.assign(new URL(url), { pathname: found }).href;

  const doubt = result.couldNotTell ?? (rejected && toolError(rejected.tool, decoded));
  if (result.era === 'unknown' || (doubt !== undefined && !isSse)) {
    const why = unjudged(name, `${doubt ?? 'No request to it worked.'}${pathHint(server, decoded)}`, context);
    // Each client would only fetch the same reply again.
    const isTooLarge = trace.some(({ reply }) => reply?.ending === 'too-large');
    if (result.era === 'unknown' || isTooLarge) return why;
  }

  const mislabelled = { findings: wrongEra(server, result), untested: [], passed: [] };
  const findings = [
    ...ledger.record(
      mislabelled,
      () => name,
      () => true,
    ),
    ...(subject === undefined ? [] : recordFindings(server, subject, result, context)),
  ];
  const { era, versions, passed } = result;
  return {
    summary: { era, versions, passed: passed.length, findings, har: ledger.saveTrace(`probes/${name}`, trace) },
    transport: isSse ? 'http-sse' : 'streamable-http',
    sessions: isSse || handshakes(decoded).some(({ sessionIssued }) => sessionIssued),
  };
}
