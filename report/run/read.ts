import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UsageError } from '../../core/errors.ts';
import { type Run, runSchema } from '../../core/results/run.ts';

const FORMAT = runSchema.shape.format.value;
const MOST_BYTES = 200_000_000;

function parsed(file: string): { format?: unknown; kind?: unknown } | null {
  try {
    if (statSync(file).size > MOST_BYTES) throw new Error('it is larger than 200 MB');
    const bytes = readFileSync(file);
    if (bytes.includes(0)) throw new Error('it is not UTF-8 text; save it as UTF-8');
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    if (error instanceof SyntaxError) {
      throw new UsageError(`${file} is not JSON, is cut short, or has other text before or after the JSON.`);
    }
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const cause = isMissing ? 'there is no such file. `mcp-lab run` writes one' : messageOf(error);
    throw new UsageError(`Cannot read ${file}: ${cause}.`);
  }
}

export function resultsFile(fileOrFolder: string): string {
  const isFolder = statSync(fileOrFolder, { throwIfNoEntry: false })?.isDirectory() ?? !/\.json$/i.test(fileOrFolder);
  return isFolder ? join(fileOrFolder, 'results.json') : fileOrFolder;
}

/** Reads and validates a run's results.json, given it or its folder. */
export function readResults(fileOrFolder: string): Run {
  const file = resultsFile(fileOrFolder);
  const json = parsed(file);
  if (typeof json?.format === 'number' && json.format > FORMAT) {
    throw new UsageError(
      `${file} has format ${json.format}, and this mcp-lab reads format ${FORMAT}. Upgrade mcp-lab to read it.`,
    );
  }
  if (json?.kind !== 'run') throw new UsageError(`${file} is not the results of \`mcp-lab run\`.`);
  const { data, error } = runSchema.safeParse(json);
  if (data) return data;
  const mistakes = error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new UsageError(`${file} is not a valid results file:\n${mistakes.join('\n')}`);
}

/** The results that a run is about to replace. Unreadable ones only mean that its history starts afresh. */
export function readPrevious(folder: string): Run | undefined {
  try {
    return readResults(folder);
  } catch {
    return undefined;
  }
}
