import { z } from 'zod';
import { ERAS } from '../protocol.ts';
import { changesSchema, labHistorySchema } from './changes.ts';
import { documentSchema, evidenceSchema, findingSchema, laneSchema } from './finding.ts';
import { gauntletSectionSchema } from './gauntlet.ts';
import { handoverSectionSchema } from './handover.ts';
import { loadSectionSchema } from './load.ts';
import { outcomeSchema } from './outcome.ts';
import { rehearsalStageSchema } from './rehearsal.ts';

const eraSchema = z.enum(ERAS);

const clientSchema = z.object({
  name: z.string(),
  era: eraSchema,
  sdk: z.string().optional().describe('The package and release, where known.'),
  about: z.string().optional(),
});

const serverSchema = z.object({
  name: z.string(),
  era: z.enum([...ERAS, 'mixed', 'unknown']).describe('As declared, or else as the probe found.'),
  sdk: z.string().optional(),
  about: z.string().optional(),
  specimen: z.boolean().optional().describe('Faulty on purpose.'),
  notRun: z.string().optional().describe('Why it was not started.'),
  probe: z
    .object({
      era: z.enum([...ERAS, 'mixed', 'unknown']),
      versions: z.array(z.string()),
      passed: z.int().describe('How many rules were judged and held.'),
      findings: z.array(z.int()).describe('Positions in `observed`.'),
      har: z.string().optional(),
    })
    .optional(),
});

const deploymentSchema = z.object({
  name: z.string(),
  group: z.enum(['server', 'fleet', 'path']).describe('A server alone, several behind a balancer, or a faulty path.'),
  about: z.string().optional(),
  specimen: z.boolean().optional().describe('Faulty on purpose, so its predicted failures do not fail the run.'),
  balancer: z.string().optional().describe('Absent where clients reach the server directly.'),
  instances: z.array(z.object({ name: z.string(), server: z.string() })),
  routing: z.array(z.string()).describe('Its routes, pools and faults, a sentence each.'),
});

const stepSchema = evidenceSchema.extend({
  label: z.string().describe('The JSON-RPC method, or else the HTTP one.'),
  answer: z.string().describe('The reply in a few words.'),
  failed: z.boolean().optional().describe('This is where the journey went wrong.'),
});

const cellSchema = z.object({
  client: z.string(),
  deployment: z.string(),
  outcome: outcomeSchema,
  asExpected: z.boolean().describe('False only for a cell that ran and contradicts its prediction.'),
  fails: z.boolean().describe('It fails the run: it is unexpected, or it loses calls and is no specimen.'),
  accepted: z.string().optional().describe('Why it does not fail the run, from the --accept file.'),
  expected: z.object({
    outcomes: z.array(outcomeSchema).describe('Any of these is as expected. Empty when nothing can be predicted.'),
    version: z.string().optional(),
    basis: z.string().describe('Why, in a sentence.'),
    deviation: z.string().optional().describe('The id of the known deviation that changed the prediction.'),
  }),
  chance: z.boolean().describe('The outcome depends on which instance each request happens to reach.'),
  version: z.string().optional().describe('The version that most connected journeys negotiated.'),
  negotiated: z.record(z.string(), z.int()).optional().describe('How many journeys negotiated each version.'),
  journeys: z.int(),
  succeeded: z.int(),
  lanes: z.array(laneSchema).describe('The lanes that answered with a result.'),
  instances: z.record(z.string(), z.int()).describe('How many exchanges each instance answered.'),
  features: z.record(z.string(), z.enum(['works', 'intermittent', 'fails', 'not-offered'])),
  reason: z.string().optional().describe('Why it did not simply work, in a sentence.'),
  ranAnyway: z.int().optional().describe('Calls that the client reported as failed although the tool ran.'),
  findings: z.array(z.int()).describe('Positions in `observed`.'),
  journey: z.int().optional().describe('The position in `journeys` of one that shows this outcome.'),
  har: z.string().optional().describe('The whole trace, relative to results.json.'),
  repeat: z.string().describe('The command that runs this cell again.'),
});

const eraPairSchema = z.object({
  client: eraSchema,
  server: eraSchema,
  expected: z.enum(['works', 'refused']),
  implied: z.boolean().describe("The spec's matrix has no row for this pair; it follows from the others."),
  cells: z.int().describe('The cells that test it. With none, the pair is untested.'),
  matching: z.int(),
});

const deviationSchema = z.object({
  id: z.string(),
  sdk: z.string(),
  reason: z.string(),
  spec: z.string(),
  exchange: z.string().describe('A minimal exchange that shows it.'),
  status: z.enum(['seen', 'stale', 'untested']).describe('A stale entry no longer matches, and fails the run.'),
});

const provenanceSchema = z.object({
  date: z.iso.datetime(),
  commit: z.string().optional().describe('Of the repository that holds the lab file.'),
  seed: z.int(),
  balancer: z.string(),
  seconds: z.number(),
  only: z.string().optional().describe('The glob that chose the cells of a partial run.'),
  versions: z.record(z.string(), z.string()).describe('Of mcp-lab, Node, each SDK, the balancer and k6.'),
});

export { outcomeSchema };

export const runSchema = documentSchema.extend({
  kind: z.literal('run'),
  verdict: z.object({
    status: z.enum(['ok', 'faulty', 'could-not-tell']).describe('Exit code 0, 1 or 3.'),
    summary: z.string(),
  }),
  provenance: provenanceSchema,
  clients: z.array(clientSchema),
  servers: z.array(serverSchema),
  deployments: z.array(deploymentSchema),
  cells: z.array(cellSchema),
  eras: z.array(eraPairSchema),
  deviations: z.array(deviationSchema),
  observed: z
    .array(findingSchema)
    .describe('Every distinct finding, expected ones included. `findings` holds those that count against the run.'),
  journeys: z.array(z.array(stepSchema)).describe('Short excerpts of traces, for sequence diagrams.'),
  changes: changesSchema.optional(),
  history: z.array(labHistorySchema).optional().describe("This lab's first, then others that wrote to the folder."),
  // A stage adds its section below as one optional key. It is absent when the stage was not selected.
  load: loadSectionSchema.optional(),
  handover: handoverSectionSchema.optional(),
  gauntlet: gauntletSectionSchema.optional(),
  rehearsals: rehearsalStageSchema.optional(),
});

export type Run = z.infer<typeof runSchema>;
export type Cell = z.infer<typeof cellSchema>;
export type Outcome = Cell['outcome'];
export type Step = z.infer<typeof stepSchema>;
export type RunClient = z.infer<typeof clientSchema>;
export type RunServer = z.infer<typeof serverSchema>;
export type RunDeployment = z.infer<typeof deploymentSchema>;
export type EraPair = z.infer<typeof eraPairSchema>;
export type RunDeviation = z.infer<typeof deviationSchema>;
