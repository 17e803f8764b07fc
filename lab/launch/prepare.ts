import { CouldNotTell } from '../../core/errors.ts';
import { describeExit, startChild, withLastOutput } from '../../system/child.ts';
import { findProgram, missingProgram } from '../../system/programs.ts';
import type { LabClient, LabServer } from '../lab.ts';

type Program = Pick<LabClient | LabServer, 'name' | 'requires' | 'setup'>;

/** Why it cannot run on this machine. */
export function lackOf({ name, requires }: Program): string | undefined {
  const missing = requires.find((program) => findProgram(program) === undefined);
  return missing && `${name} cannot run here: ${missingProgram(missing)}`;
}

/** Runs each distinct `setup` once. They take turns, since two may install into the same place. */
export function setups(cwd: string, signal: AbortSignal): (program: Program) => Promise<void> {
  const begun = new Map<string, Promise<void>>();
  let last: Promise<unknown> = Promise.resolve();

  async function run(name: string, command: string): Promise<void> {
    signal.throwIfAborted();
    const child = startChild(command, { shell: true, cwd });
    child.process.stdin.end();
    const stop = (): unknown => child.stop();
    signal.addEventListener('abort', stop);
    const exit = await child.exited.finally(() => signal.removeEventListener('abort', stop));
    if (exit.code === 0) return;
    throw new CouldNotTell(withLastOutput(`The setup of ${name} ${describeExit(exit)}`, child.lastOutput()));
  }

  return async ({ name, setup }) => {
    if (setup === undefined) return;
    if (!begun.has(setup)) {
      const turn = last.then(() => run(name, setup));
      last = turn;
      begun.set(setup, turn);
    }
    await begun.get(setup);
  };
}
