import { z } from 'zod';
import { ERAS } from '../protocol.ts';
import { evidenceSchema } from './finding.ts';

const eraSchema = z.enum(ERAS);

const handoverSchema = z.object({
  client: eraSchema,
  from: z.string().describe('The build on which the conversation opened.'),
  to: z.string().describe('The build on which it continued. The same name means a second instance of it.'),
  outcome: z
    .enum(['holds', 'breaks', 'cannot-open', 'not-run'])
    .describe('`cannot-open`: this client does not work against the first build even alone.'),
  version: z.string().optional().describe('What the conversation opened on.'),
  reason: z.string().optional().describe('Why it did not hold, in a sentence.'),
  evidence: z.int().optional().describe('The position in `exchanges` of the shortest failing conversation.'),
});

const poolsSchema = z.object({
  client: z.enum([...ERAS, 'all']),
  shared: z.array(z.array(z.string())).describe('The largest sets of builds that may share a pool under any policy.'),
  sticky: z.array(z.string()).describe('Builds that serve this client, but whose own replicas need affinity.'),
});

/** The `handover` key of a run. */
export const handoverSectionSchema = z.discriminatedUnion('status', [
  z.object({
    status: z.literal('ran'),
    builds: z.array(z.string()),
    handovers: z.array(handoverSchema),
    pools: z.array(poolsSchema),
    exchanges: z.array(z.array(evidenceSchema)).describe('Each is the opening, then the first request that failed.'),
  }),
  z.object({ status: z.literal('not-run'), reason: z.string() }),
]);

export type Handover = z.infer<typeof handoverSchema>;
export type Pools = z.infer<typeof poolsSchema>;
export type HandoverSection = z.infer<typeof handoverSectionSchema>;
