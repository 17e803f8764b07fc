import { z } from 'zod';
import { outcomeSchema } from '../core/results/outcome.ts';
import { readYaml } from '../lab/file/yaml.ts';
import type { Acceptance } from '../report/accept.ts';

const words = z.string().trim().min(1, 'It cannot be empty');

const entrySchema = z
  .strictObject({
    rule: words.toLowerCase().optional(),
    where: words.optional(),
    containing: z.union([words, z.number().transform(String)]).optional(),
    cell: words.optional(),
    outcome: words.toLowerCase().pipe(outcomeSchema).optional(),
    reason: words,
  })
  .refine(({ rule, cell }) => (rule === undefined) !== (cell === undefined), 'Give either a "rule" or a "cell"')
  .refine(
    ({ cell, where, containing }) => !(cell && (where ?? containing)),
    '"where" and "containing" go with a "rule"',
  )
  .refine(({ rule, outcome }) => !(rule && outcome), '"outcome" goes with a "cell"');

// A file with no entries left, only comments, reads as an empty mapping.
const fileSchema = z.preprocess(
  (value) => (JSON.stringify(value) === '{}' ? [] : value),
  z.array(entrySchema, 'Expected a list, such as "- { rule: modern/result-type, reason: … }"'),
);

export function readAcceptances(file: string): Acceptance[] {
  return readYaml(file, fileSchema).value as Acceptance[];
}
