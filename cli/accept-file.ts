import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { z } from 'zod';
import { messageOf, UsageError } from '../core/errors.ts';
import { outcomeSchema } from '../core/results/outcome.ts';
import type { Acceptance } from '../report/accept.ts';

const reason = z.string('needs a reason').trim().min(1, 'needs a reason');
const name = z.string('needs a `rule` or a `cell`').trim().min(1);
const ruleEntry = z.strictObject({
  rule: name.toLowerCase(),
  where: z.string().optional(),
  containing: z.coerce.string().optional(),
  reason,
});
const cellEntry = z.strictObject({
  cell: name,
  outcome: z.string().toLowerCase().pipe(outcomeSchema).optional(),
  reason,
});

export async function readAcceptances(path: string): Promise<Acceptance[]> {
  let entries: unknown;
  try {
    entries = parse(await readFile(path, 'utf8').then((text) => text.replace(/^\uFEFF/, ''))) ?? [];
  } catch (error) {
    throw new UsageError(`Cannot read the accepted findings in ${path}: ${messageOf(error)}`);
  }
  if (!Array.isArray(entries)) {
    throw new UsageError(
      `${path} must be a YAML list whose entries each have a \`rule\` or a \`cell\`, and a \`reason\`.`,
    );
  }
  return entries.map((entry, at) => {
    const { data, error } = (entry?.cell === undefined ? ruleEntry : cellEntry).safeParse(entry);
    if (data) return data;
    throw new UsageError(`Entry ${at + 1} of ${path}: ${error.issues.map(({ message }) => message).join('; ')}.`);
  });
}
