import { CouldNotTell, UsageError } from '../core/errors.ts';
import type { PlanName, RehearseDocument } from '../core/results/rehearsal.ts';
import { likelyIntent } from '../lab/file/yaml.ts';
import type { Lab } from '../lab/lab.ts';
import { openLauncher } from '../lab/launch/open.ts';
import { findingsOf } from '../lab/rehearsal/advice.ts';
import { openProduction } from '../lab/rehearsal/production.ts';
import { rehearse as play } from '../lab/rehearsal/rehearse.ts';
import { rehearseView } from '../report/views/rehearsal.ts';
import type { ExitCode } from './exit.ts';
import { type LabOptions, readLab } from './lab-options.ts';
import { emit } from './output.ts';
import type { OutputOptions } from './output-options.ts';
import { progressLine } from './progress.ts';

interface RehearseCommandOptions extends LabOptions, OutputOptions {
  old: string;
  new: string;
  plan?: PlanName;
  balancer: 'embedded' | 'haproxy';
  stepCalls: number;
  attach?: boolean;
}

function checkServers({ servers }: Lab, options: RehearseCommandOptions): void {
  for (const name of [options.old, options.new]) {
    if (servers.has(name)) continue;
    if (name.includes('://'))
      throw new UsageError('--old and --new name servers of a lab file. Give each URL a name there, and add --lab.');
    const lab = options.lab ?? 'The built-in lab';
    throw new UsageError(`${lab} has no server "${name}".${likelyIntent(name, [...servers.keys()])}`);
  }
  if (options.old === options.new) {
    throw new UsageError('--old and --new are the same server. To rehearse a restart, list it under two names.');
  }
}

export async function rehearse(options: RehearseCommandOptions, signal: AbortSignal): Promise<ExitCode> {
  const { plan, balancer, attach, stepCalls: calls } = options;
  const lab = readLab(options);
  checkServers(lab, options);
  const launcher = openLauncher(lab, { attach, signal });
  const line = progressLine(process.stderr);
  try {
    const lack = launcher.whyNot(options.old) ?? launcher.whyNot(options.new);
    if (lack) throw new CouldNotTell(lack);
    const production = await openProduction(lab, options, launcher, { balancer, shares: false });
    const progress = (done: number, total: number): void => line.show('steps', done, total);
    const rehearsal = await play(production, { plan, calls, signal: launcher.signal, progress }).finally(
      production.board.close,
    );
    const document: RehearseDocument = {
      format: 1,
      kind: 'rehearse',
      findings: findingsOf(rehearsal),
      untested: [],
      ...rehearsal,
    };
    return await emit(document, rehearseView, options);
  } finally {
    line.clear();
    await launcher.close();
  }
}
