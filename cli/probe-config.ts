import { type Probed, type ProbeOptions, probe } from '../clients/probe/probe.ts';
import { probeStdio, secretsOf } from '../clients/probe/stdio.ts';
import { Redactor } from '../core/capture/redact.ts';
import { UsageError } from '../core/errors.ts';
import { headerValue } from '../core/headers.ts';
import { resultOf } from '../core/probe/result.ts';
import type { ConfigProbeResult } from '../core/results/probe.ts';
import { configProbeView } from '../report/views/probe.ts';
import type { ExitCode } from './exit.ts';
import { type HostEntry, readHostConfig } from './host-config.ts';
import { emit } from './output.ts';
import { emitProbe, type ProbeCommandOptions } from './probe.ts';
import { readCall, readHeaders, type TargetOptions } from './target.ts';

type Server = ConfigProbeResult['servers'][number];

function probeEntry(entry: HostEntry, options: TargetOptions, limits: ProbeOptions): Promise<Probed> {
  const { target, secrets } = entry.read();
  const call = readCall(options);
  if ('command' in target) {
    return probeStdio(
      { ...target, call },
      { ...limits, redactor: new Redactor({ secrets: [...secrets, ...secretsOf(target)] }) },
    );
  }
  const given = readHeaders(options);
  const headers = [...target.headers.filter(([name]) => headerValue(given, name) === undefined), ...given];
  return probe({ ...target, headers, call }, { ...limits, redactor: new Redactor({ ...target, headers, secrets }) });
}

async function probeOneOfMany(entry: HostEntry, limits: ProbeOptions): Promise<Server> {
  const { name } = entry;
  try {
    const { result } = await probeEntry(entry, {}, limits);
    return { name, ...result, findings: result.findings.map((finding) => ({ ...finding, where: name })) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { name, ...resultOf([], { target: 'not probed', ladder: [], stopped: error.message, tool: undefined }) };
  }
}

/** Probes the named server of a host's configuration, or all that are enabled, one after another. */
export async function probeConfig(
  file: string,
  name: string | undefined,
  options: ProbeCommandOptions,
  limits: ProbeOptions,
): Promise<ExitCode> {
  const entries = readHostConfig(file);
  const names = entries.map((entry) => entry.name).join(', ');
  const enabled = entries.filter(({ isDisabled }) => !isDisabled);
  // A credential or a call meant for one server must not go to the others.
  const isForOne = [name, options.header, options.bearerEnv, options.call, options.har].some(Boolean);
  if (isForOne) {
    const [chosen, another] = name === undefined ? enabled : entries.filter((entry) => entry.name === name);
    if (chosen && !another) return emitProbe(await probeEntry(chosen, options, limits), options);
    const problem =
      name === undefined ? '-H, --bearer-env, --call and --har apply to one server' : 'There is no such server';
    throw new UsageError(`${problem}. After --config ${file}, name one of: ${names}.`);
  }
  if (enabled.length === 0) throw new UsageError(`Every server in ${file} is disabled. Name one of: ${names}.`);
  const servers: Server[] = [];
  for (const entry of enabled) servers.push(await probeOneOfMany(entry, limits));
  const document: ConfigProbeResult = {
    format: 1,
    kind: 'probe-config',
    findings: servers.flatMap(({ findings }) => findings),
    untested: servers.flatMap((server) =>
      server.untested.map(({ rule, reason }) => ({ rule, reason: `${server.name}: ${reason}` })),
    ),
    servers,
  };
  const untold = servers.flatMap((server) => (server.couldNotTell ? `${server.name}: ${server.couldNotTell}` : []));
  const cases = servers
    .filter(({ couldNotTell, findings }) => !couldNotTell && findings.every(({ level }) => level === 'advice'))
    .map((server) => ({ suite: 'servers', name: server.name, status: 'passed' as const }));
  return emit(document, configProbeView, options, { couldNotTell: untold.join(' ') || undefined, cases });
}
