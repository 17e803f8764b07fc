import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { toHar } from '../core/capture/har.ts';
import { type Capture, readCapture } from '../core/capture/read.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { explain } from '../core/explain/explain.ts';
import type { Explanation } from '../core/results/explain.ts';
import type { Known } from '../core/rules/client/shared.ts';
import type { TestCase } from '../report/junit.ts';
import { doubtOf, explainView, modernProbeCommand, toneOf } from '../report/views/explain.ts';
import type { ExitCode } from './exit.ts';
import { type Extras, emit } from './output.ts';
import type { OutputOptions } from './output-options.ts';

/** Below the longest string that Node can hold. */
const MOST_MEBIBYTES = 400;

async function textOf(file: string, signal: AbortSignal): Promise<string> {
  const stream = file === '-' ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 22 });
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of addAbortSignal(signal, stream)) {
    bytes += chunk.length;
    if (bytes > MOST_MEBIBYTES * 2 ** 20)
      throw new UsageError(`It is over the limit of ${MOST_MEBIBYTES} MiB. Capture a shorter time.`);
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  return text.includes('\x1b') ? stripVTControlCharacters(text) : text;
}

async function captureIn(file: string, signal: AbortSignal): Promise<Capture> {
  if (file === '-' && process.stdin.isTTY) process.stderr.write('Paste the capture, then press Ctrl-D.\n');
  try {
    return readCapture(await textOf(file, signal));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (!(error instanceof UsageError) && code === undefined) throw error;
    // What is not a path may be a pasted capture, which must not be echoed.
    if (code !== undefined && /[{\n]/.test(file))
      throw new UsageError('That is not a file. To paste a capture, use `mcp-lab explain -`.');
    const reason =
      code === 'ENOENT' ? 'There is no such file.' : code === 'EISDIR' ? 'It is a folder.' : messageOf(error);
    throw new UsageError(`Cannot explain ${file === '-' ? 'standard input' : file}. ${reason}`);
  }
}

export async function explainFile(
  file: string,
  options: OutputOptions & Known,
  signal: AbortSignal,
): Promise<ExitCode> {
  const { clientVersions, serverVersions, har, html, markdown, junit } = options;
  if ([har, html, markdown, junit].some((output) => output && resolve(output) === resolve(file))) {
    throw new UsageError(`That would write over ${file}, the capture itself. Choose another name.`);
  }
  const capture = await captureIn(file, signal);
  // Someone who names the client's versions is asking whether it should have gone on.
  const explanation = explain(capture, { clientVersions, serverVersions, finished: clientVersions !== undefined });
  return emitExplanation(explanation, options, { har: () => toHar(capture.trace) });
}

/** A conversation that failed counts even where no rule is broken, as when the two sides share no version. */
export function emitExplanation(explanation: Explanation, options: OutputOptions, extras: Extras): Promise<ExitCode> {
  const cases: TestCase[] = [];
  for (const { diagnosis, url, firstExchange } of explanation.conversations) {
    if (diagnosis.kind === 'never-asked-modern') diagnosis.request = modernProbeCommand(url);
    if (toneOf(diagnosis) !== 'bad' || diagnosis.rule !== undefined) continue;
    cases.push({
      suite: 'conversations',
      name: `from exchange ${firstExchange + 1}`,
      status: 'failure',
      message: diagnosis.summary,
    });
  }
  const doubt = doubtOf(explanation);
  return emit(explanation, explainView, options, { ...(doubt && { couldNotTell: doubt }), cases, ...extras });
}
