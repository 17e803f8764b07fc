import { once } from 'node:events';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import { commandSecrets } from '../../core/capture/command-secrets.ts';
import { Redactor } from '../../core/capture/redact.ts';
import { UsageError } from '../../core/errors.ts';
import { startTap } from '../../lb/tap.ts';
import { terminalOf } from '../../report/layout.ts';
import { printable } from '../../report/printable.ts';
import { toTerminal } from '../../report/terminal.ts';
import { explainView } from '../../report/views/explain.ts';
import { describeExit, startChild } from '../../system/child.ts';
import { onLines } from '../../system/lines.ts';
import { StdioRecorder } from '../../system/stdio-recording.ts';
import type { ExitCode } from '../exit.ts';
import { emitExplanation } from '../explain.ts';
import type { OutputOptions } from '../output-options.ts';
import { readTarget, type TargetOptions } from '../target.ts';
import { HarFile } from './har-file.ts';
import { Recorder } from './recorder.ts';

export interface TapOptions extends TargetOptions, OutputOptions {
  port?: number;
  out: string;
}

const say = (line: string): void => void process.stderr.write(`${printable(line)}\n`);

export async function tapUrl(url: string, options: TapOptions, signal: AbortSignal): Promise<ExitCode> {
  const target = readTarget(url, options);
  const redactor = new Redactor(target);
  const { pathname } = new URL(target.url);
  // The file is made once the port is ours, so that a failed start leaves none behind.
  let recorder: Recorder | undefined;
  const tap = await startTap(target, {
    port: options.port,
    // The tap prints its own address, so a key in the server's path stays out of it.
    path: redactor.url(pathname) === pathname ? pathname : '/mcp',
    keep: false,
    onStart: (exchange) => recorder?.onStart(exchange),
    onProgress: (exchange) => recorder?.onProgress(exchange),
    onEnd: (exchange) => recorder?.onEnd(exchange),
  });
  let file: HarFile;
  try {
    file = new HarFile(options.out);
    recorder = new Recorder(file, redactor, options.json ? process.stderr : process.stdout);
    say(
      `Point the client at ${tap.url}\nForwarding to ${redactor.url(target.url)}, and saving to ${file.path}. Ctrl-C stops.`,
    );
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await tap.close();
  }
  const explanation = recorder.close();
  say(recorder.problem ?? `\nSaved ${file.path}`);
  return emitExplanation(explanation, options, { ...(recorder.problem && { couldNotTell: recorder.problem }) });
}

/** Stands in for the server: its input, output, errors and exit code all pass through unchanged. */
export async function tapCommand([command = '', ...args]: string[], out: string, signal: AbortSignal): Promise<number> {
  const child = startChild(command, { args });
  if (child.process.pid === undefined) throw new UsageError(`${command} ${describeExit(await child.exited)}.`);
  const file = new HarFile(out);
  const redactor = new Redactor({ secrets: commandSecrets(args, {}, process.env) });
  const recorder = new Recorder(file, redactor, process.stderr);
  const exchanges = new StdioRecorder({
    conversation: 'stdio',
    onStart: recorder.onStart,
    onProgress: recorder.onProgress,
    onEnd: recorder.onEnd,
  });
  // A host that has stopped reading the log still needs its server.
  process.stderr.on('error', () => {});
  say(`mcp-lab tap: saving to ${resolve(file.path)}`);
  onLines(process.stdin, (line) => exchanges.sent(line));
  onLines(child.process.stdout, (line) => exchanges.received(line));
  process.stdin.pipe(child.process.stdin);
  child.process.stdout.pipe(process.stdout);
  child.process.stderr.pipe(process.stderr);
  signal.addEventListener('abort', () => void child.stop());

  const exit = await child.exited;
  const hasClientLeft = signal.aborted || process.stdin.readableEnded;
  process.stdin.destroy();
  exchanges.close(hasClientLeft ? undefined : { code: exit.code, signal: exit.signal, stderr: child.lastErrors() });
  const explanation = recorder.close();
  process.stderr.write(`\n${toTerminal(explainView(explanation), terminalOf(process.stderr))}`);
  return exit.code ?? 128 + (exit.signal ? constants.signals[exit.signal] : 0);
}
