import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, UsageError } from '../core/errors.ts';
import type { ResultDocument } from '../core/results/finding.ts';
import { acceptFindings, hasStaleEntry, withAccepted } from '../report/accept.ts';
import type { View } from '../report/blocks.ts';
import { ruleCases, type TestCase, toJunit } from '../report/junit.ts';
import { terminalOf } from '../report/layout.ts';
import { toMarkdown } from '../report/markdown.ts';
import { toTerminal } from '../report/terminal.ts';
import { EXIT, type ExitCode, exitCodeFor } from './exit.ts';
import type { OutputOptions } from './output-options.ts';

export interface Extras {
  /** Why there is no verdict: exit code 3, unless a fault was found all the same. */
  couldNotTell?: string;
  /** JUnit cases besides the rules'. One that failed makes the exit code 1. */
  cases?: readonly TestCase[];
  /** The text for --har. */
  har?: () => string;
}

async function save(path: string | undefined, text: (() => string | Promise<string>) | undefined): Promise<void> {
  if (path === undefined || text === undefined) return;
  const content = await text();
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

/** Applies --accept, prints the document, writes the files that were asked for, and gives the exit code. */
export async function emit<Document extends ResultDocument>(
  judged: Document,
  viewOf: (document: Document) => View,
  options: OutputOptions,
  { couldNotTell, cases = [], har }: Extras = {},
): Promise<ExitCode> {
  const document = acceptFindings(judged, options.acceptances ?? [], () => couldNotTell === undefined);
  const { title, blocks } = viewOf(document);
  const view = { title, blocks: withAccepted(blocks, document) };
  const terminal = terminalOf(process.stdout, options.verbose);
  process.stdout.write(options.json ? `${JSON.stringify(document, null, 2)}\n` : toTerminal(view, terminal));

  const untold: TestCase[] = couldNotTell
    ? [{ suite: 'mcp-lab', name: title, status: 'error', message: couldNotTell }]
    : [];
  await save(options.har, har);
  await save(options.html, async () => (await import('../report/html.ts')).toHtml({ view }));
  await save(options.markdown, () => toMarkdown(view));
  await save(options.junit, () => toJunit(title, [...untold, ...cases, ...ruleCases(document)]));

  const isFaulty = hasStaleEntry(document) || cases.some(({ status }) => status === 'failure');
  if (isFaulty || exitCodeFor(document.findings) === EXIT.faulty) return EXIT.faulty;
  return couldNotTell === undefined ? EXIT.ok : EXIT.couldNotTell;
}
