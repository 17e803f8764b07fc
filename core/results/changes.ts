import { z } from 'zod';
import { outcomeSchema } from './outcome.ts';

const kindSchema = z.enum(['regression', 'fix', 'new', 'missing']);
const versionChangeSchema = z.object({ name: z.string(), before: z.string(), after: z.string() });

const changeSchema = z.object({
  kind: kindSchema,
  summary: z.string().describe('Such as "works → broken".'),
  versions: z.array(versionChangeSchema).describe("What changed with it, among the cell's own parts."),
});

const otherChangeSchema = z.object({
  part: z.enum(['finding', 'gauntlet', 'handover']),
  subject: z.string().describe('Such as "legacy clients from old to new".'),
  kind: z.enum(['regression', 'fix']),
  summary: z.string().describe('Such as "holds → breaks".'),
});

export const changesSchema = z
  .object({
    against: z.enum(['baseline', 'last-run']).describe('Only a regression against a baseline fails the run.'),
    date: z.iso.datetime().describe('Of the earlier run.'),
    compared: z.int().describe('Cells that ran both times.'),
    withinChance: z.int().describe('Those among them that moved, but no more than chance explains.'),
    cells: z.array(changeSchema.extend({ cell: z.string().describe('`client/deployment`.') })),
    others: z.array(otherChangeSchema).optional().describe('What flipped besides the cells.'),
  })
  .describe('How the run differs from an earlier one.');

const sightingSchema = z.object({
  outcome: outcomeSchema,
  chance: z.boolean(),
  version: z.string().optional(),
  negotiated: z.record(z.string(), z.int()).optional(),
  journeys: z.int(),
  succeeded: z.int(),
  working: z.array(z.string()).describe('The features that worked.'),
  versions: z.record(z.string(), z.string()).describe("Of the cell's client, servers and balancer, and of the lab."),
});

const recordSchema = z.object({
  cell: z.string(),
  changes: z.array(changeSchema.extend({ date: z.iso.datetime() })).describe('The last few, newest first.'),
  last: sightingSchema.optional().describe('How it last ran, where `cells` does not say.'),
  missing: z.boolean().optional().describe('It did not run when it was last asked for.'),
});

export const labHistorySchema = z.object({
  lab: z.string().describe('A digest of the lab file path or URL.'),
  since: z.iso.datetime(),
  latest: z.iso.datetime(),
  runs: z.int(),
  whole: z.boolean().describe('Some run walked every cell.'),
  records: z.array(recordSchema),
});

export type Changes = z.infer<typeof changesSchema>;
export type Change = z.infer<typeof changeSchema>;
export type OtherChange = z.infer<typeof otherChangeSchema>;
export type Sighting = z.infer<typeof sightingSchema>;
export type CellRecord = z.infer<typeof recordSchema>;
export type LabHistory = z.infer<typeof labHistorySchema>;
