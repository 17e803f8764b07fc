#!/usr/bin/env node
import { fstatSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { Command, CommanderError } from 'commander';
import { CouldNotTell, messageOf, UsageError } from '../core/errors.ts';
import manifest from '../package.json' with { type: 'json' };
import { printable } from '../report/printable.ts';
import { COMMANDS } from './commands/index.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { interruption } from './interrupt.ts';

function roomHint(error: unknown): string {
  const isFull = (error as NodeJS.ErrnoException | undefined)?.code === 'ENOSPC';
  return isFull ? `. It needs room where its output goes, and in ${tmpdir()}.` : '';
}

function complain(error: unknown): ExitCode {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  const isForeseen = error instanceof UsageError || error instanceof CouldNotTell;
  const text = isForeseen ? error.message : `The lab itself failed: ${messageOf(error)}${roomHint(error)}`;
  process.stderr.write(`mcp-lab: ${printable(text)}\n`);
  return error instanceof UsageError ? EXIT.usage : EXIT.couldNotTell;
}

// Node's own exit code for a crash is 1, which would read as a finding.
process.on('uncaughtException', (error) => process.exit(complain(error)));
// A reader such as `head` may leave early; the command still has to close what it opened.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});
// Node writes to a file once and ignores how much of it fitted, so a full disk would cut the output short unnoticed.
if (fstatSync(1).isFile()) {
  process.stdout._write = (chunk, _, done): void => {
    writeFileSync(1, chunk);
    done();
  };
}

const signal = interruption();
const program = new Command('mcp-lab')
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the options and examples.')
  .exitOverride();
for (const declare of COMMANDS) declare(program, signal);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = complain(signal.aborted ? signal.reason : error);
}
