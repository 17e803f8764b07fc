import { z } from 'zod';
import { documentSchema } from './finding.ts';

const buildSchema = z.object({
  url: z.string(),
  era: z.enum(['legacy', 'dual', 'modern', 'mixed', 'unknown']),
  versions: z.array(z.string()),
});

const differenceSchema = z.object({
  where: z.string().describe('`status`, a header, or a place in the body such as `result.tools[0].name`.'),
  change: z.enum(['changed', 'added', 'removed', 'reordered', 'reformatted']),
  old: z.string(),
  new: z.string(),
});

const comparisonSchema = z.object({
  exchange: z.string().describe('What was sent, such as "tools/list at 2025-11-25".'),
  differences: z.array(differenceSchema).describe('Empty when the replies were the same.'),
});

const maskSchema = z.object({
  where: z.string(),
  reason: z.string(),
  exchanges: z.int().describe('In how many exchanges it was masked.'),
});

const flipsSchema = z.object({
  broke: z.array(z.string()).describe('Passed on the old build and failed on the new.'),
  fixed: z.array(z.string()).describe('Failed on the old build and passed on the new.'),
});

export const diffSchema = documentSchema.extend({
  kind: z.literal('diff'),
  old: buildSchema,
  new: buildSchema,
  isSameUrl: z.boolean().describe('If so, the result says nothing about a new build.'),
  couldNotTell: z.string().optional().describe('Why the absence of a finding is no pass.'),
  comparisons: z.array(comparisonSchema),
  masked: z.array(maskSchema),
  control: z
    .object({ source: z.enum(['modern lane', 'planted change']), seen: differenceSchema })
    .describe('A difference that the same comparison did see.'),
  rules: flipsSchema.extend({
    appeared: z.array(z.string()).describe('Failed on the new build, and could not be judged on the old.'),
  }),
  conformance: z
    .union([flipsSchema.extend({ checks: z.int() }), z.object({ notRun: z.string() })])
    .optional()
    .describe("The official suite's checks, with --conformance."),
});

export type Difference = z.infer<typeof differenceSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
export type Mask = z.infer<typeof maskSchema>;
export type Flips = z.infer<typeof flipsSchema>;
export type DiffDocument = z.infer<typeof diffSchema>;
