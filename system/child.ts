import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { endGroup, GRACE_MS, ownGroup, signalGroup } from './groups.ts';

const KEPT_OUTPUT_CHARACTERS = 4000;

export interface ChildOptions {
  args?: readonly string[];
  /** Run the command through the shell, as a lab file's commands are. */
  shell?: boolean;
  cwd?: string;
  /** Added to this process's environment. */
  env?: Record<string, string | undefined>;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Why the program could not be started at all. */
  error?: Error;
}

export interface Child {
  process: ChildProcessWithoutNullStreams;
  /** Never rejects. */
  exited: Promise<Exit>;
  /** The last of what it wrote to both streams, or to standard error alone. */
  lastOutput(): string;
  lastErrors(): string;
  /** Ends it and all that it started: with the given signal, then by force. */
  stop(signal?: NodeJS.Signals): Promise<Exit>;
}

/** The end of some output. It starts at a whole line, since half a secret would not be recognised and redacted. */
function tail(text: string): string {
  if (text.length <= KEPT_OUTPUT_CHARACTERS) return text;
  const kept = text.slice(-KEPT_OUTPUT_CHARACTERS);
  return kept.slice(kept.search(/\n\s*\S/.test(kept) ? /\n/ : /\s|$/) + 1);
}

/** Starts a program in a process group of its own, which ends with it or with this process. */
export function startChild(command: string, { args = [], shell, cwd, env }: ChildOptions = {}): Child {
  const child = spawn(command, args, { shell, cwd, env: { ...process.env, ...env }, detached: true });
  const { pid } = child;
  ownGroup(pid);

  let isStopping = false;
  let output = '';
  let errors = '';
  child.stdout.on('data', (chunk: Buffer) => {
    output = tail(output + chunk);
  });
  child.stderr.on('data', (chunk: Buffer) => {
    output = tail(output + chunk);
    errors = tail(errors + chunk);
  });
  // A child that has gone is reported through `exited`, not through a broken pipe.
  child.stdin.on('error', () => {});

  const exited = new Promise<Exit>((resolve) => {
    child.once('error', (error) => resolve({ code: null, signal: null, error }));
    child.once('exit', () => {
      // A shell ends on a signal at once, while the program that it started may still be cleaning up.
      if (!isStopping) endGroup(pid);
      // A descendant that left the group may hold the pipes open for ever.
      for (const pipe of [child.stdout, child.stderr])
        setTimeout(() => pipe.isPaused() || pipe.destroy(), GRACE_MS).unref();
    });
    child.once('close', (code, signal) => {
      endGroup(pid);
      resolve({ code, signal });
    });
  });

  async function stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Exit> {
    isStopping = true;
    signalGroup(pid, signal);
    const force = setTimeout(() => {
      signalGroup(pid, 'SIGKILL');
      child.stdout.destroy();
      child.stderr.destroy();
    }, GRACE_MS);
    return exited.finally(() => clearTimeout(force));
  }

  return { process: child, exited, lastOutput: () => output, lastErrors: () => errors, stop };
}

export function describeExit({ code, signal, error }: Exit): string {
  if (error) return `could not be started (${error.message})`;
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

export function withLastOutput(what: string, output: string): string {
  return `${what}. ${output.trim() ? `Its last output:\n${output.trim()}` : 'It wrote nothing.'}`;
}
