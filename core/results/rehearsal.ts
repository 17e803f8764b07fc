import { z } from 'zod';
import { ERAS } from '../protocol.ts';
import { documentSchema, evidenceSchema } from './finding.ts';

const planName = z.enum(['staged', 'rolling', 'rollback', 'crash']);
const era = z.enum(ERAS);

const tallySchema = z
  .object({
    era,
    calls: z.int(),
    callsFailed: z.int(),
    connections: z.int().describe('New connections that were tried.'),
    connectionsFailed: z.int(),
    stranded: z.int().describe('Connected clients that began to fail in this step and never recovered.'),
    featuresLost: z.array(z.string()).describe('What connected clients could do at first, and no longer could.'),
    ranAnyway: z.int().describe('Failed calls that the wire shows to have run.'),
  })
  .describe('What the clients of one era met in one step. Clients that the old fleet refuses are left out.');

const stepSchema = z.object({
  title: z.string(),
  startMs: z.number().describe('From the start of the plan.'),
  endMs: z.number(),
  serving: z.array(z.string()).describe('The instances in service once the step is made.'),
  commands: z
    .array(z.string())
    .describe('The step as shell lines, for HAProxy. Those starting with # are for you to do.'),
  tallies: z.array(tallySchema),
  failure: z
    .object({ client: z.string(), message: z.string(), evidence: evidenceSchema.optional() })
    .optional()
    .describe('The first failure in the step.'),
});

const tickSchema = z
  .object({ atMs: z.number(), era, succeeded: z.int(), failed: z.int() })
  .describe('The calls and new connections that one era began in one slice of time.');

const planSchema = z.object({
  plan: planName,
  description: z.string(),
  calls: z.int(),
  lost: z.int().describe('Failed calls and failed new connections.'),
  asExpected: z.boolean().describe('False when the staged plan lost clients of an era that both builds serve.'),
  steps: z.array(stepSchema),
  tickMs: z.number(),
  timeline: z.array(tickSchema),
});

const rehearsalSchema = z.object({
  old: z.string(),
  new: z.string(),
  balancer: z.string(),
  call: z.string().describe('What each call was: a named tool, or else the first list that is offered.'),
  leftOut: z.array(z.string()).optional().describe("The lab file's command clients, which take no part."),
  clients: z.array(
    z.object({
      name: z.string(),
      era,
      onOld: z.boolean().describe('Whether the old build serves it. If not, its failures are no loss.'),
      onNew: z.boolean(),
      toolsLost: z.array(z.string()).describe('Tools that the old build lists to it, and the new one does not.'),
    }),
  ),
  plans: z.array(planSchema),
  recommended: planName.optional().describe('The plan that reaches the new build and lost nothing, if one did.'),
  advice: z.string(),
  configuration: z.string().describe("The HAProxy configuration that the steps' commands act on."),
});

/** The rehearsals of a run. */
export const rehearsalStageSchema = z.discriminatedUnion('status', [
  z.object({ status: z.literal('ran'), rehearsals: z.array(rehearsalSchema) }),
  z.object({ status: z.literal('not-run'), reason: z.string() }),
]);

export const rehearseDocumentSchema = documentSchema.extend({ kind: z.literal('rehearse'), ...rehearsalSchema.shape });

export type PlanName = z.infer<typeof planName>;
export type Tally = z.infer<typeof tallySchema>;
export type StepResult = z.infer<typeof stepSchema>;
export type Tick = z.infer<typeof tickSchema>;
export type PlanResult = z.infer<typeof planSchema>;
export type Rehearsal = z.infer<typeof rehearsalSchema>;
export type RehearseDocument = z.infer<typeof rehearseDocumentSchema>;
