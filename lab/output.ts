import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { CouldNotTell, messageOf, UsageError } from '../core/errors.ts';

export const RESULTS = 'results.json';
const MAIN_FILES = [RESULTS, 'index.html', 'matrix.md', 'junit.xml'];
/** Lists what the last run wrote, which is all that the next one may remove. */
export const MANIFEST = '.mcp-lab-files';
const LOCK = '.mcp-lab-lock';
const STALE_LOCK_MS = 30_000;

/** A run's files wait in a hidden folder, and replace the earlier ones only once every one of them is written. */
export interface Output {
  save(name: string, text: string): void;
  /** `finish` saves the last files. It runs while no other run can publish, so it may read the earlier results. */
  publish(finish: () => void, signal?: AbortSignal): Promise<void>;
  /** Removes whatever was not published. */
  close(): void;
}

function readIfThere(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

function refuseToOverwrite(folder: string): void {
  if (existsSync(join(folder, MANIFEST)) || /"kind":\s*"run"/.test(readIfThere(join(folder, RESULTS)))) return;
  const foreign = MAIN_FILES.find((name) => existsSync(join(folder, name)));
  if (foreign === undefined) return;
  throw new UsageError(`${join(folder, foreign)} was not written by mcp-lab. Move it, or choose another --out.`);
}

function tookLock(path: string): boolean {
  try {
    mkdirSync(path);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

async function lock(path: string, take: typeof tookLock, signal: AbortSignal | undefined): Promise<void> {
  signal?.throwIfAborted();
  while (!take(path)) {
    const heldSince = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - heldSince) > STALE_LOCK_MS) rmSync(path, { recursive: true, force: true });
    await delay(25, undefined, { signal });
  }
}

/** It does not yield, so no signal handler can stop it halfway, and whatever needs space on the disk comes first. */
function moveIn(staging: string, folder: string, names: ReadonlySet<string>): void {
  const earlier = readIfThere(join(folder, MANIFEST)).split(/\r?\n/).filter(Boolean);
  writeFileSync(join(staging, MANIFEST), `${[...names].join('\n')}\n`);
  for (const name of names) mkdirSync(dirname(join(folder, name)), { recursive: true });
  for (const name of [MANIFEST, ...names]) renameSync(join(staging, name), join(folder, name));
  const outdated = earlier.filter((name) => !names.has(name) && !name.split(/[\\/]/).includes('..'));
  for (const name of outdated) rmSync(join(folder, name), { force: true });
}

/** Fails at once, before any work is done, if the folder cannot take the results. */
export function openOutput(folder: string): Output {
  let failure: CouldNotTell | undefined;
  /** After one failure nothing is published, even if the caller went on. */
  function writing<T>(action: () => T): T {
    if (failure) throw failure;
    try {
      return action();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).syscall === undefined) throw error;
      failure = new CouldNotTell(
        `Cannot write the results to ${folder}: ${messageOf(error)}. Earlier results are kept.`,
      );
      throw failure;
    }
  }

  const staging = writing(() => {
    refuseToOverwrite(folder);
    mkdirSync(folder, { recursive: true });
    return mkdtempSync(join(folder, '.mcp-lab-writing-'));
  });
  const names = new Set<string>();
  const discard = (): void => rmSync(staging, { recursive: true, force: true });
  process.once('exit', discard);

  return {
    save(name, text) {
      writing(() => {
        mkdirSync(dirname(join(staging, name)), { recursive: true });
        writeFileSync(join(staging, name), text);
      });
      names.add(name);
    },
    async publish(finish, signal) {
      await lock(join(folder, LOCK), (path) => writing(() => tookLock(path)), signal);
      try {
        finish();
        writing(() => moveIn(staging, folder, names));
      } finally {
        rmSync(join(folder, LOCK), { recursive: true, force: true });
      }
    },
    close() {
      process.off('exit', discard);
      discard();
    },
  };
}
