import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { CouldNotTell, messageOf } from '../../core/errors.ts';
import { FIRST_MODERN, NEWEST_LEGACY } from '../../core/protocol.ts';
import type { DiffDocument } from '../../core/results/diff.ts';
import type { Target } from '../../core/target.ts';
import { describeExit, startChild } from '../../system/child.ts';
import { findProgram } from '../../system/programs.ts';

const MOST_RUN_MS = 10 * 60_000;
const checksSchema = z.array(z.object({ id: z.string(), status: z.string() }));

/** Whether each check passed, by scenario and id. */
type Outcomes = Map<string, Map<string, boolean>>;
type Conformance = NonNullable<DiffDocument['conformance']>;

async function readOutcomes(folder: string, revision: string): Promise<Outcomes> {
  const outcomes: Outcomes = new Map();
  for (const file of (await readdir(folder, { recursive: true })).sort()) {
    if (basename(file) !== 'checks.json') continue;
    const checks = new Map<string, boolean>();
    for (const { id, status } of checksSchema.parse(JSON.parse(await readFile(join(folder, file), 'utf8')))) {
      if (status === 'FAILURE' || (status === 'SUCCESS' && !checks.has(id))) checks.set(id, status === 'SUCCESS');
    }
    outcomes.set(`${revision} ${dirname(file).replace(/^server-|-\d{4}-\d\d-\d\dT[\d-]+Z$/g, '')}`, checks);
  }
  return outcomes;
}

async function runSuite(program: string, url: string, revision: string, signal?: AbortSignal): Promise<Outcomes> {
  signal?.throwIfAborted();
  const folder = await mkdtemp(join(tmpdir(), 'mcp-lab-conformance-'));
  const child = startChild(program, { args: ['server', '--url', url, '--requirements', revision, '-o', folder] });
  let wasStopped = false;
  const stop = (): void => {
    wasStopped = true;
    void child.stop();
  };
  const timer = setTimeout(stop, MOST_RUN_MS);
  signal?.addEventListener('abort', stop);
  try {
    const exit = await child.exited;
    const outcomes = await readOutcomes(folder, revision);
    if (outcomes.size > 0 && !wasStopped && exit.signal === null) return outcomes;
    throw new CouldNotTell(`It ${describeExit(exit)} without finishing. ${child.lastErrors().slice(-300)}`);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
    await rm(folder, { recursive: true, force: true });
  }
}

/** The checks that passed on one side and fail on the other, or were not reached there because their scenario failed. */
function lost(passing: Outcomes, failing: Outcomes): string[] {
  return [...passing].flatMap(([scenario, checks]) => {
    const others = failing.get(scenario) ?? new Map<string, boolean>();
    const brokeOff = [...others.values()].includes(false) && ![...checks.values()].includes(false);
    const flipped = [...checks].filter(([id, passed]) => passed && (others.has(id) ? !others.get(id) : brokeOff));
    return flipped.map(([id]) => `${scenario}: ${id}`);
  });
}

/** Runs the official suite on both builds. What fails on both, as for want of its fixtures, cancels out. */
export async function conformanceFlips(old: Target, fresh: Target, signal?: AbortSignal): Promise<Conformance> {
  const program = findProgram(resolve('node_modules/.bin/conformance')) ?? findProgram('conformance');
  if (program === undefined) return { notRun: 'It is not installed: npm install @modelcontextprotocol/conformance' };
  if ([old, fresh].some(({ url, headers }) => headers.length > 0 || /^[^/]*\/\/[^/]*@|\?/.test(url))) {
    return { notRun: 'It takes no headers, and a URL with credentials or a query would show in the process list.' };
  }
  const runAll = async ({ url }: Target): Promise<Outcomes> =>
    new Map([
      ...(await runSuite(program, url, NEWEST_LEGACY, signal)),
      ...(await runSuite(program, url, FIRST_MODERN, signal)),
    ]);
  try {
    const [before, after] = [await runAll(old), await runAll(fresh)];
    const checks = [...after.values()].reduce((sum, { size }) => sum + size, 0);
    return { checks, broke: lost(before, after), fixed: lost(after, before) };
  } catch (error) {
    signal?.throwIfAborted();
    return { notRun: messageOf(error).trim() };
  }
}
