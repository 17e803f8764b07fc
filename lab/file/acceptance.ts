import { z } from 'zod';
import { outcomeSchema } from '../../core/results/outcome.ts';

const words = z.string().trim().min(1, 'It cannot be empty');

/** An entry of an --accept file, or of a lab file's `accept`. */
export const acceptanceSchema = z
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
