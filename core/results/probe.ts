import { z } from 'zod';
import { censusSchema } from './census.ts';
import { documentSchema, laneSchema } from './finding.ts';

const clientFitSchema = z.object({
  client: z.string().describe('A kind of client, such as "legacy 2025-06-18", "dual-era" or "modern-only".'),
  outcome: z.enum(['works', 'degraded', 'intermittent', 'refused', 'broken', 'unknown']),
  version: z.string().optional().describe('The version on which it ends up.'),
  reason: z.string().optional(),
});

const rungSchema = z.object({
  request: z.string(),
  reply: z.string(),
  asked: laneSchema.optional(),
  answered: laneSchema.optional(),
  exchange: z.int().describe('The position in the trace, from 0.'),
});

export const probeSchema = documentSchema.extend({
  kind: z.literal('probe'),
  target: z.string().describe('The URL or command, without credentials.'),
  transport: z.enum(['streamable-http', 'http+sse', 'stdio']),
  era: z.enum(['legacy', 'dual', 'modern', 'mixed', 'unknown']),
  versions: z.array(z.string()).describe('Proven by a request that worked, oldest first.'),
  advertised: z.array(z.string()).describe('What the server says that it supports.'),
  server: z.object({ name: z.string(), version: z.string() }).optional(),
  tools: z
    .object({ legacy: z.int().optional(), modern: z.int().optional() })
    .optional()
    .describe('How many tools were seen on each lane that listed them.'),
  couldNotTell: z.string().optional().describe('Why the probe could not reach a verdict, or could not finish.'),
  clients: z.array(clientFitSchema),
  ladder: z.array(rungSchema).describe('Requests that differ by one step, each with the lane that answered.'),
  census: censusSchema.optional(),
  passed: z.array(z.string()).describe('The rules that were judged and held.'),
  requests: z.int(),
});

export type ProbeResult = z.infer<typeof probeSchema>;
export type ClientFit = z.infer<typeof clientFitSchema>;
export type Rung = z.infer<typeof rungSchema>;

/** The servers of a host's configuration, with all their findings gathered at the top. */
export const configProbeSchema = documentSchema.extend({
  kind: z.literal('probe-config'),
  servers: z.array(probeSchema.extend({ name: z.string() })),
});

export type ConfigProbeResult = z.infer<typeof configProbeSchema>;
