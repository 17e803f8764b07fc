import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { openHttpWire } from '../../clients/wire/http.ts';
import { CouldNotTell } from '../../core/errors.ts';
import type { Exchange } from '../../core/exchange.ts';
import { headerValue } from '../../core/headers.ts';
import { asObject, asString, parseJson } from '../../core/jsonrpc.ts';
import type { Era } from '../../core/protocol.ts';
import { endSession, type Session } from '../../core/requests.ts';
import type { ScenarioName } from '../../core/results/load.ts';
import type { Target, ToolCall } from '../../core/target.ts';
import type { Fact, ScenarioRecord } from '../../scenarios/lib/records.ts';
import { describeExit, startChild } from '../../system/child.ts';
import { packagePath } from '../../system/paths.ts';
import { requireProgram } from '../../system/programs.ts';

const SAMPLES_PER_KIND = 3;
const MOST_KINDS = 100;
/** Without affinity, a DELETE may reach another instance than the session's. */
const DELETE_TRIES = 10;
const THRESHOLDS_FAILED = 99;

/** How much load to make. What is left out has the scenario's own gentle default. */
export interface Pace {
  seconds?: number | undefined;
  vus?: number | undefined;
  /** Journeys started each second. */
  rate?: number | 'max' | undefined;
  /** This many journeys as fast as the VUs can walk them, in place of a duration and a rate. */
  journeys?: number | undefined;
  timeoutSeconds?: number | undefined;
}

export interface K6Job extends Pace {
  scenario: ScenarioName;
  target: Target;
  /** In place of the target's one call. */
  calls?: ToolCall[] | undefined;
  /** By default, the scenario finds out which the target serves. */
  clients?: readonly Era[] | undefined;
  signal?: AbortSignal | undefined;
}

/** A metric of `--summary-export`. A threshold is true when it failed. */
export type Metric = Partial<Record<'count' | 'rate' | 'avg' | 'med' | 'p(95)' | 'p(99)' | 'max', number>> & {
  thresholds?: Record<string, boolean>;
};

export interface K6Run {
  metrics: Record<string, Metric | undefined>;
  tallies: { fact: Fact; count: number }[];
  /** A few whole conversations of each kind. They are not yet redacted. */
  samples: Exchange[][];
  /** Why the scenario does not apply, if it does not. */
  inapplicable?: string;
}

interface Summary {
  metrics: K6Run['metrics'];
  root_group: { checks: Record<string, { passes: number; fails: number }> };
}

/** Credentials go here, and never into arguments. The user's own K6_* and MCP_* variables must not change the load. */
function environmentOf(job: K6Job): Record<string, string | undefined> {
  const { url, headers, call } = job.target;
  const inherited = Object.keys(process.env).filter((name) => /^(K6|MCP)_|^(https?|all)_proxy$/i.test(name));
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    MCP_RECORD: '1',
    MCP_URL: url,
    MCP_HEADERS: JSON.stringify(Object.fromEntries(headers.map(([name]) => [name, headerValue(headers, name)]))),
    MCP_CALL: JSON.stringify(job.calls ?? (call ? [call] : [])),
    MCP_CLIENTS: job.clients?.join(),
    MCP_DURATION: job.seconds?.toString(),
    MCP_VUS: job.vus?.toString(),
    MCP_RATE: job.rate?.toString(),
    MCP_JOURNEYS: job.journeys?.toString(),
    MCP_TIMEOUT: job.timeoutSeconds?.toString(),
  };
}

/** Gathers what a scenario writes to k6's log, within bounds however long it runs. */
class Records {
  readonly facts = new Map<string, Fact>();
  readonly samples = new Map<string, Exchange[][]>();
  readonly sessions = new Map<number, Session>();
  stopped: Extract<ScenarioRecord, { type: 'stopped' }> | undefined;
  lastError = '';

  read(line: string): void {
    const { source, level, msg } = asObject(parseJson(line)) ?? { level: 'error', msg: line };
    if (source === 'console') this.#add(parseJson(String(msg)) as ScenarioRecord);
    else if (level === 'error' && !/^thresholds on metrics/.test(String(msg))) this.lastError = asString(msg) ?? '';
  }

  #add(entry: ScenarioRecord): void {
    if (entry.type === 'fact') this.facts.set(entry.name, entry.fact);
    else if (entry.type === 'session') this.sessions.set(entry.vu, entry.session);
    else if (entry.type === 'stopped') this.stopped = entry;
    else {
      const kept = this.samples.get(entry.kind) ?? [];
      const hasRoom = kept.length > 0 ? kept.length < SAMPLES_PER_KIND : this.samples.size < MOST_KINDS;
      if (hasRoom) this.samples.set(entry.kind, [...kept, entry.exchanges]);
    }
  }
}

/** Stopping k6 stops each VU where it is, so the sessions that they held are ended from here. */
async function endSessions(target: Target, sessions: Iterable<Session>): Promise<void> {
  const wire = openHttpWire(target, { timeoutMs: 2000 });
  async function end(session: Session): Promise<void> {
    for (let tried = 0; tried < DELETE_TRIES; tried++) {
      const { status } = await wire.send(endSession(session));
      if (status !== 404 && status !== 400 && status !== 405) return;
    }
  }
  await Promise.all([...sessions].map(end)).finally(() => wire.close());
}

async function spawnK6(job: K6Job, folder: string, records: Records): Promise<void> {
  const config = join(folder, 'config.json');
  await writeFile(config, '{}');
  job.signal?.throwIfAborted();
  const flags = ['--quiet', '--no-usage-report', '--address=', '--log-format=json', `--config=${config}`];
  const script = packagePath(`dist/scenarios/${job.scenario}.js`);
  const args = ['run', ...flags, `--summary-export=${join(folder, 'summary.json')}`, script];
  const child = startChild(requireProgram('k6'), { args, env: environmentOf(job) });
  createInterface({ input: child.process.stderr }).on('line', (line) => records.read(line));
  const stop = (): void => void child.stop('SIGINT');
  job.signal?.addEventListener('abort', stop);
  const exit = await child.exited;
  job.signal?.removeEventListener('abort', stop);
  const hasEnded = exit.code === 0 || exit.code === THRESHOLDS_FAILED;
  if (!hasEnded) await endSessions(job.target, records.sessions.values());
  job.signal?.throwIfAborted();
  if (records.stopped?.isInapplicable) return;
  if (records.stopped) throw new CouldNotTell(records.stopped.reason);
  // k6 reports a script's exception and carries on, with figures that then mean nothing.
  if (!hasEnded || records.lastError) throw new CouldNotTell(`k6 ${describeExit(exit)}. ${records.lastError}`);
}

/** Runs one scenario. The message of a CouldNotTell is not yet redacted. */
export async function runK6(job: K6Job): Promise<K6Run> {
  const folder = await mkdtemp(join(tmpdir(), 'mcp-lab-k6-'));
  try {
    const records = new Records();
    await spawnK6(job, folder, records);
    if (records.stopped) return { metrics: {}, tallies: [], samples: [], inapplicable: records.stopped.reason };
    const summary: Summary = JSON.parse(await readFile(join(folder, 'summary.json'), 'utf8'));
    const tallies = [...records.facts].map(([name, fact]) => {
      const { passes = 0, fails = 0 } = summary.root_group.checks[name] ?? {};
      return { fact, count: passes + fails };
    });
    const samples = [...records.samples.values()].flat();
    return { metrics: summary.metrics, tallies: tallies.filter(({ count }) => count > 0), samples };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function k6Version(): Promise<string> {
  const child = startChild(requireProgram('k6'), { args: ['version'] });
  await child.exited;
  return /v(\d\S*)/.exec(child.lastOutput())?.[1] ?? 'unknown';
}
