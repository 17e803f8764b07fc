import { z } from 'zod';
import { documentSchema, findingSchema } from './finding.ts';

const behaviourSchema = z.object({
  id: z.string(),
  about: z.string().describe('What the server does.'),
  expected: z.string().describe('What a correct client does about it.'),
});

const walkSchema = z.object({
  client: z.string(),
  behaviour: z.string(),
  verdict: z
    .enum(['pass', 'fail', 'not-applicable', 'untested'])
    .describe('`not-applicable`: the client never asks what this server answers. `untested` is never a pass.'),
  detail: z.string().describe('What the client did, in a sentence.'),
  findings: z.array(findingSchema),
  deviation: z.string().optional().describe('The id of the known deviation that predicts this failure.'),
  asExpected: z.boolean().describe('False for a failure that nothing predicts, and for a control that was not caught.'),
});

const tableSchema = z.object({
  behaviours: z.array(behaviourSchema),
  clients: z.array(
    z.object({ name: z.string(), control: z.boolean().optional().describe('Scripted, to test the lab.') }),
  ),
  walks: z.array(walkSchema),
});

/** The section of a run. */
export const gauntletSectionSchema = z.discriminatedUnion('status', [
  tableSchema.extend({ status: z.literal('ran') }),
  z.object({ status: z.literal('not-run'), reason: z.string() }),
]);

/** The document of `mcp-lab gauntlet`. */
export const gauntletSchema = documentSchema.extend({ kind: z.literal('gauntlet'), ...tableSchema.shape });

export type GauntletDocument = z.infer<typeof gauntletSchema>;
export type GauntletTable = z.infer<typeof tableSchema>;
export type Walk = z.infer<typeof walkSchema>;
