// The process groups that this process started, none of which may outlive it.
import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';

export const GRACE_MS = 2000;

/** SIGKILL runs no handler, but it closes every pipe. This shell then ends the groups on the last line that it read. */
const WATCHDOG = `groups= left=
while read -r line; do groups=$line; done
for group in $groups; do kill -s TERM -- "-$group" && left="$left -$group"; done
[ "$left" ] && sleep ${GRACE_MS / 1000} && kill -s KILL -- $left`;

const groups = new Set<number>();
let watchdog: Writable | undefined;

function startWatchdog(): Writable {
  // In a group of its own, it survives a signal to the whole of this one.
  const shell = spawn('/bin/sh', ['-c', WATCHDOG], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without it, groups still end on every way out but SIGKILL.
  shell.on('error', () => {}).unref();
  return shell.stdin.on('error', () => {});
}

function tellWatchdog(): void {
  watchdog ??= startWatchdog();
  watchdog.write(`${[...groups].join(' ')}\n`);
}

export function ownGroup(leader: number | undefined): void {
  if (leader === undefined) return;
  groups.add(leader);
  tellWatchdog();
}

export function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  if (leader === undefined || !groups.has(leader)) return;
  try {
    process.kill(-leader, signal);
  } catch {
    // The whole group has already ended.
  }
}

/** Kills what is left of a group and forgets it, since its number may be given to another. */
export function endGroup(leader: number | undefined): void {
  signalGroup(leader, 'SIGKILL');
  if (leader !== undefined && groups.delete(leader)) tellWatchdog();
}

process.on('exit', () => {
  for (const leader of groups) endGroup(leader);
});
