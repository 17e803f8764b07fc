import { z } from 'zod';
import { ERAS } from '../protocol.ts';
import { laneSchema } from './finding.ts';

const instanceKindSchema = z
  .object({
    behaviour: z.string().describe('What these instances do, such as "answers initialize with 2025-11-25".'),
    serves: z.boolean().describe('Whether they serve the lane.'),
    count: z.int(),
    share: z.number(),
    interval: z.tuple([z.number(), z.number()]).describe('The 95% Wilson interval of the share.'),
    breaks: z.array(z.enum(ERAS)).describe('The eras of client that fail here although other instances serve them.'),
    instances: z.array(z.string()).describe('Their names, where the replies gave any.'),
    exchange: z.int().describe('The position in the trace of one such reply.'),
  })
  .describe('Instances that answered one opening request alike.');

const laneCensusSchema = z.object({
  lane: laneSchema,
  request: z
    .string()
    .describe('The method sampled: the one that opens the lane, or tools/list where lists differ or are paged.'),
  samples: z.int().describe('Replies that showed a behaviour. Rate limits and lost connections do not.'),
  couldMiss: z.number().describe('An instance with less than this share of the traffic escapes over 1 census in 100.'),
  kinds: z.array(instanceKindSchema).describe('The commonest first.'),
});

export const censusSchema = z
  .object({
    lanes: z.array(laneCensusSchema),
    affinity: z
      .object({ requests: z.int(), lost: z.int() })
      .optional()
      .describe('Requests in live sessions, and how many reached an instance that did not know the session.'),
  })
  .describe('The kinds of instance behind one URL. Lanes are counted apart, since they may be routed apart.');

export type InstanceKind = z.infer<typeof instanceKindSchema>;
export type LaneCensus = z.infer<typeof laneCensusSchema>;
export type Census = z.infer<typeof censusSchema>;
