// Result types come from zod schemas, which also give the published JSON Schema. Import them with `import type`
// wherever nothing is validated, so that a command does not pay for loading zod.
import { z } from 'zod';

const headerLines = z.array(z.tuple([z.string(), z.string()]));
export const laneSchema = z.enum(['legacy', 'modern']);

export const evidenceSchema = z
  .object({
    exchange: z.int().describe('The position in the trace, from 0.'),
    transport: z.enum(['http', 'stdio']),
    request: z.object({ method: z.string(), url: z.string(), headers: headerLines, body: z.string() }),
    reply: z.object({ status: z.int(), headers: headerLines, body: z.string() }).optional(),
    failure: z.string().optional(),
    asked: laneSchema.optional(),
    answered: laneSchema.optional(),
    instance: z.string().optional(),
    arrived: headerLines.optional().describe('The MCP headers that reached the instance.'),
    field: z.string().optional().describe('The offending header or JSON field.'),
  })
  .describe('One exchange, with a long reply clipped.');

export const findingSchema = z.object({
  rule: z.string(),
  level: z.enum(['violation', 'hazard', 'advice']),
  blame: z.enum(['server', 'client', 'path', 'fleet']),
  summary: z.string(),
  expected: z.string(),
  actual: z.string(),
  fix: z.string(),
  spec: z.string(),
  evidence: z.array(evidenceSchema),
  where: z.string().optional().describe('In a run, the server, deployment or client that it is about.'),
});

export const untestedSchema = z.object({ rule: z.string(), reason: z.string() });

const acceptedSchema = z.object({
  entry: z.string().describe('The rule or cell that the entry names.'),
  reason: z.string(),
  status: z.enum(['matched', 'stale', 'untested']).describe('A stale entry no longer matches, and fails the command.'),
  findings: z.array(findingSchema).describe('What it took out of `findings`.'),
});

/** What every document starts with. Each command extends it and sets `kind`. */
export const documentSchema = z.object({
  format: z.literal(1),
  findings: z.array(findingSchema),
  untested: z.array(untestedSchema),
  accepted: z.array(acceptedSchema).optional().describe('The entries of the --accept file.'),
});

export type Accepted = z.infer<typeof acceptedSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Untested = z.infer<typeof untestedSchema>;
export type ResultDocument = z.infer<typeof documentSchema>;
export type Level = Finding['level'];
export type Blame = Finding['blame'];
