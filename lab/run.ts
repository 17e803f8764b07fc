import { randomInt } from 'node:crypto';
import { CouldNotTell, messageOf, UsageError } from '../core/errors.ts';
import type { Run } from '../core/results/run.ts';
import { requireProgram } from '../system/programs.ts';
import { KnownDeviations } from './deviations.ts';
import { type Lab, redactorOf } from './lab.ts';
import { type LaunchOptions, openLauncher } from './launch/open.ts';
import type { MatrixContext } from './matrix/context.ts';
import { Ledger } from './matrix/ledger.ts';
import { type Progress, walkMatrix } from './matrix/matrix.ts';
import { commitOf, versionsOf } from './provenance.ts';
import { STAGES } from './stages/index.ts';
import type { StageResult } from './stages/stage.ts';
import { verdictOf } from './verdict.ts';

export interface RunOptions extends LaunchOptions {
  /** `matrix`, and names from STAGES. */
  stages: readonly string[];
  /** The user chose them by name. */
  isNamed?: boolean | undefined;
  only?: string | undefined;
  seed?: number | undefined;
  timeoutMs?: number | undefined;
  /** The command that runs this lab, for repeating a cell. */
  command: string;
  progress: Progress;
  save(name: string, text: string): void;
}

export interface Judged {
  run: Run;
  /** Why parts of it could not be judged. */
  obstacles: string[];
}

/** A stage that could not tell keeps the run from passing, but the matrix may show why, so the run goes on. */
function unfinished(stage: string, error: unknown, { ledger, redactor }: MatrixContext): StageResult {
  if (!(error instanceof CouldNotTell)) throw error;
  const reason = redactor.text(error.message);
  ledger.obstacles.add(`the ${stage} stage: ${reason}`);
  return { section: { [stage]: { status: 'not-run', reason } }, findings: [] };
}

async function runAll(context: MatrixContext, options: RunOptions): Promise<Run> {
  const { lab, launcher, ledger, deviations, seed } = context;
  const { stages, isNamed = false, only, balancer = 'embedded', progress, save } = options;
  const date = new Date();
  const matrix = await walkMatrix(context, { only, hasCells: stages.includes('matrix'), balancer, progress });
  const versions = versionsOf(lab);
  const run: Run = {
    format: 1,
    kind: 'run',
    verdict: { status: 'could-not-tell', summary: 'The run has not finished.' },
    provenance: { date: date.toISOString(), commit: commitOf(lab), seed, balancer, seconds: 0, only, versions },
    findings: ledger.findings,
    untested: ledger.untested,
    ...matrix,
    deviations: [],
    observed: ledger.observed,
    journeys: ledger.journeys,
  };
  const isAnyUp = matrix.servers.some(({ notRun }) => notRun === undefined);
  const staged = context.rejectingCall.size > 0 ? { ...lab, call: undefined } : lab;
  for (const [name, load] of Object.entries(STAGES)) {
    if (!stages.includes(name) || !isAnyUp) continue;
    const { signal } = launcher;
    const report = (done: number, total: number): void => progress(name, done, total);
    const given = { lab: staged, launcher, balancer, run, deviations, isNamed, signal, progress: report, save };
    const result = await (await load())(given).catch((error) => unfinished(name, error, context));
    await launcher.checkAlive();
    Object.assign(run, result.section);
    Object.assign(versions, result.versions);
    run.findings.push(...result.findings);
    run.untested.push(...(result.untested ?? []));
  }
  Object.assign(versions, launcher.versions);
  run.provenance.seconds = Math.round((Date.now() - date.getTime()) / 100) / 10;
  return { ...run, deviations: deviations.statuses() };
}

/** Starts a lab, walks the matrix and the other stages, and ends all that it started. */
export async function runLab(lab: Lab, options: RunOptions): Promise<Judged> {
  const { balancer = 'embedded', attach, seed = randomInt(1_000_000), timeoutMs, command, save } = options;
  if (balancer !== 'embedded' && !attach) requireProgram(balancer);
  const redactor = redactorOf(lab);
  const ledger = new Ledger(save);
  const deviations = new KnownDeviations(lab.deviations);
  const launcher = openLauncher(lab, { ...options, isBrief: true });
  try {
    const shared = { lab, launcher, redactor, deviations, ledger, rejectingCall: new Set<string>() };
    const run = await runAll({ ...shared, seed, timeoutMs, command }, options);
    const obstacles = [...ledger.obstacles];
    return { run: { ...run, verdict: verdictOf(run, obstacles) }, obstacles };
  } catch (error) {
    // Whatever fails after a server has died is only a symptom, and a server's last output may hold a secret.
    const cause = launcher.signal.aborted && !(error instanceof CouldNotTell) ? launcher.signal.reason : error;
    if (cause instanceof CouldNotTell) throw new CouldNotTell(redactor.text(messageOf(cause)));
    if (cause instanceof Error && !(cause instanceof UsageError)) cause.message = redactor.text(cause.message);
    throw cause;
  } finally {
    await launcher.close();
  }
}
