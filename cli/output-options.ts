import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../core/errors.ts';
import type { Acceptance } from '../report/accept.ts';

export interface OutputOptions {
  json?: boolean;
  verbose?: boolean;
  junit?: string;
  markdown?: string;
  html?: string;
  har?: string;
  /** The entries of the --accept file. */
  acceptances?: Acceptance[];
}

/** Refuses before the work starts, so that a long run is not lost to a mistyped path. */
function writablePath(path: string): string {
  try {
    let nearest = resolve(path);
    while (!existsSync(nearest)) nearest = dirname(nearest);
    const isFolder = statSync(nearest).isDirectory();
    if (isFolder === (nearest === resolve(path))) throw new Error(`${nearest} is ${isFolder ? 'a' : 'not a'} folder.`);
    accessSync(nearest, constants.W_OK);
    return path;
  } catch (error) {
    throw new InvalidArgumentError(`It cannot be written: ${messageOf(error)}`);
  }
}

/** --json, --verbose and --accept. That is all that `run` needs, since it writes every format to its folder. */
export function addVerdictOptions(command: Command): Command {
  return command
    .option('--json', 'print one JSON document')
    .option('--verbose', 'also print the details that are folded away, such as each untested rule')
    .option('--accept <file>', 'known findings that do not fail the command, each with a reason (YAML)')
    .hook('preAction', async () => {
      const path: string | undefined = command.getOptionValue('accept');
      if (path === undefined) return;
      const { readAcceptances } = await import('./accept-file.ts');
      command.setOptionValue('acceptances', readAcceptances(path));
    });
}

export function addOutputOptions(command: Command, { har = false } = {}): Command {
  addVerdictOptions(command)
    .option('--html <file>', 'also write the result as a page', writablePath)
    .option('--markdown <file>', 'also write it as Markdown', writablePath)
    .option('--junit <file>', 'also write it as JUnit XML', writablePath);
  return har ? command.option('--har <file>', 'also write the trace as HAR, redacted', writablePath) : command;
}
