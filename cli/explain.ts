import { createReadStream, fstatSync, statSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { toHar } from '../core/capture/har.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import type { Explanation } from '../core/results/explain.ts';
import { type ExplainOptions, explainText } from '../lab/explain.ts';
import type { TestCase } from '../report/junit.ts';
import { doubtOf, explainView, failsWithoutRule } from '../report/views/explain.ts';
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
  return new TextDecoder().decode(Buffer.concat(chunks));
}

async function explained(
  file: string,
  options: ExplainOptions,
  signal: AbortSignal,
): Promise<ReturnType<typeof explainText>> {
  if (file === '-' && process.stdin.isTTY) process.stderr.write('Paste the capture, then press Ctrl-D.\n');
  try {
    return explainText(await textOf(file, signal), options);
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

/** Whether writing there would replace the capture, under whatever name or link it was given. */
function isCapture(output: string | undefined, file: string): boolean {
  const written = output === undefined ? undefined : statSync(output, { throwIfNoEntry: false });
  if (!written?.isFile()) return false;
  const read = file === '-' ? fstatSync(0) : statSync(file, { throwIfNoEntry: false });
  return written.ino === read?.ino && written.dev === read.dev;
}

export async function explainFile(
  file: string,
  options: OutputOptions & ExplainOptions,
  signal: AbortSignal,
): Promise<ExitCode> {
  const { har, html, markdown, junit } = options;
  const clash = [har, html, markdown, junit].find((output) => isCapture(output, file));
  if (clash) throw new UsageError(`That would write over ${clash}, the capture itself. Choose another name.`);
  const { capture, explanation } = await explained(file, options, signal);
  return emitExplanation(explanation, options, { har: () => toHar(capture.trace) });
}

export function emitExplanation(explanation: Explanation, options: OutputOptions, extras: Extras): Promise<ExitCode> {
  const cases = explanation.conversations.filter(failsWithoutRule).map(
    ({ diagnosis, firstExchange }): TestCase => ({
      suite: 'conversations',
      name: `from exchange ${firstExchange + 1}`,
      status: 'failure',
      message: diagnosis.summary,
    }),
  );
  const doubt = doubtOf(explanation);
  return emit(explanation, explainView, options, { ...(doubt && { couldNotTell: doubt }), cases, ...extras });
}
