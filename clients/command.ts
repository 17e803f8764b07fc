// Clients that are programs of their own. docs/command-clients.md is their contract.
import { CouldNotTell } from '../core/errors.ts';
import { describeExit, startChild } from '../system/child.ts';
import { LOOPBACK } from '../system/ports.ts';
import { linesWalker } from './command-lines.ts';
import { OutOfPatience, patiently } from './patience.ts';
import type { Journey, LaneFeatures, Walker, WalkOptions } from './subject.ts';

export interface ClientCommand {
  /** Run through the shell. */
  command: string;
  cwd?: string | undefined;
  env?: Record<string, string> | undefined;
  /** `exit-code`: a process for each journey. `lines`: one process that walks many, and reports each step. */
  protocol?: 'exit-code' | 'lines' | undefined;
  /** For `lines`: the features that it is asked to try. */
  features?: LaneFeatures | undefined;
}

/** Its start-up is part of the journey, and the lab cannot see its steps. */
const JOURNEY_TIMEOUT_MS = 60_000;
/** The shell's codes for a command that is not executable, or not found. */
const NOT_RUN_CODES: readonly (number | null)[] = [126, 127];

/** The last exception, since Node, Go and Python's task groups write more after it, or else the last line. */
function reasonIn(output: string): string | undefined {
  const lines = output.split('\n').map((line) => line.replace(/^[\s|]+/, '').trimEnd());
  return lines.findLast((line) => /^([\w.]*(Error|Exception)\b|panic:)/.test(line)) ?? lines.at(-1);
}

async function runOnce({ command, cwd, env }: ClientCommand, url: string, options: WalkOptions): Promise<Journey> {
  options.signal?.throwIfAborted();
  const child = startChild(command, { shell: true, cwd, env: { ...env, MCP_URL: url } });
  child.process.stdin.end();
  const failed = (what: string): Journey => {
    const said = reasonIn(child.lastErrors().trim() || child.lastOutput().trim());
    return { succeeded: false, error: `The client ${what}${said ? `: ${said}` : '.'}`, steps: {}, features: {} };
  };
  const timeoutMs = options.timeoutMs ?? JOURNEY_TIMEOUT_MS;
  try {
    const exit = await patiently(child.exited, timeoutMs, options.signal);
    if (exit.error || NOT_RUN_CODES.includes(exit.code)) {
      throw new CouldNotTell(`The client \`${command}\` ${describeExit(exit)}. ${child.lastOutput()}`.trim());
    }
    return exit.code === 0 ? { succeeded: true, steps: {}, features: {} } : failed(describeExit(exit));
  } catch (error) {
    if (error instanceof OutOfPatience)
      return { ...failed(`did not exit within ${timeoutMs / 1000} s`), timedOut: true };
    throw error;
  } finally {
    await child.stop();
  }
}

/** Some HTTP libraries send even loopback traffic to $HTTP_PROXY, which cannot reach the tap. */
function bypassingProxy(env: Record<string, string> = {}): Record<string, string> {
  const { no_proxy, NO_PROXY } = { ...process.env, ...env };
  const given = no_proxy || NO_PROXY;
  const hosts = given === '*' ? given : [given, LOOPBACK].filter(Boolean).join(',');
  return { ...env, no_proxy: hosts, NO_PROXY: hosts };
}

export function commandWalker(written: ClientCommand): Walker {
  const client = { ...written, env: bypassingProxy(written.env) };
  if (client.protocol === 'lines') return linesWalker(client);
  return { walk: (url, _plan, options = {}) => runOnce(client, url, options), close: async () => {} };
}
