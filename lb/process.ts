// A real balancer as a local process, with all its files in a private folder.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Child, startChild } from '../system/child.ts';
import { freePort, LOOPBACK, untilListening } from '../system/ports.ts';
import { requireProgram } from '../system/programs.ts';
import type { RealBalancer } from './kinds.ts';
import { PROGRAMS } from './programs/index.ts';
import type { Setting } from './site.ts';

const MOST_STARTS = 3;

export interface BalancerProcess {
  ports: number[];
  folder: string;

  child: Child;
  close(): Promise<void>;
}

async function outputOf(kind: RealBalancer, args: string[]): Promise<string> {
  const child = startChild(requireProgram(kind), { args });
  await child.exited;
  return child.lastOutput();
}

export async function versionOf(kind: RealBalancer): Promise<string> {
  return /\d+\.\d+(\.\d+)?/.exec(await outputOf(kind, ['-v']))?.[0] ?? 'unknown';
}

function privateFolder(): { folder: string; remove(): void } {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-lab-'));
  function remove(): void {
    process.off('exit', remove);
    rmSync(folder, { recursive: true, force: true });
  }
  process.on('exit', remove);
  return { folder, remove };
}

function argumentsFor(kind: RealBalancer, folder: string, text: string): string[] {
  const file = join(folder, `${kind}.conf`);
  writeFileSync(file, text);
  return PROGRAMS[kind].arguments(file, folder);
}

/** What the installed build lacks for sticky pools, if anything. The program itself is asked. */
export async function lackOfStickiness(kind: RealBalancer): Promise<string | undefined> {
  const trial = PROGRAMS[kind].stickyTrial;
  if (trial === undefined) return undefined;
  const { folder, remove } = privateFolder();
  const said = await outputOf(kind, ['-t', ...argumentsFor(kind, folder, trial.text)]).finally(remove);
  return said.includes(trial.refusal) ? trial.lack : undefined;
}

/** Starts the balancer on so many free ports, and again on others if one was taken before it could listen. */
export async function startProcess(
  kind: RealBalancer,
  portCount: number,
  configure: (ports: number[], setting: Setting) => string,
  signal?: AbortSignal,
): Promise<BalancerProcess> {
  const program = requireProgram(kind);
  for (let start = 1; ; start++) {
    const free = new Set<number>();
    while (free.size < portCount) free.add(await freePort());
    const ports = [...free];
    const { folder, remove } = privateFolder();
    const text = configure(ports, { host: LOOPBACK, folder, namesInstances: true });
    const child = startChild(program, { args: argumentsFor(kind, folder, text), cwd: folder });
    const close = (): Promise<void> => child.stop('SIGKILL').then(remove);
    try {
      for (const port of ports) await untilListening(kind, child, port, { signal });
      return { ports, folder, child, close };
    } catch (error) {
      await close();
      if (start === MOST_STARTS || !/already in use/i.test(child.lastOutput())) throw error;
    }
  }
}
