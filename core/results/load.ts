import { z } from 'zod';
import { ERAS } from '../protocol.ts';
import { SCENARIOS } from '../scenarios.ts';
import { documentSchema, findingSchema, laneSchema, untestedSchema } from './finding.ts';

export const scenarioSchema = z.enum(SCENARIOS);
const counts = z.record(z.string(), z.int());

const shareSchema = z.object({
  count: z.int(),
  of: z.int().describe('The sample size.'),
  interval: z.tuple([z.number(), z.number()]).describe('The 95% Wilson interval of count / of.'),
});

const latencySchema = z
  .object({ samples: z.int(), p50: z.number(), p95: z.number(), p99: z.number(), max: z.number() })
  .describe('Milliseconds, of successes only.');

const clientSchema = z.object({
  era: z.enum(ERAS).describe('Legacy shakes hands, modern discovers, dual probes and falls back.'),
  succeeded: shareSchema.describe('Journeys in which every request worked.'),
  versions: counts.describe('How many journeys ended on each version.'),
  roundTrips: z.number().optional().describe('The mean number of requests up to and including the first result.'),
  firstResult: latencySchema.optional().describe('From the first request to the first tools/list result.'),
});

const headerSchema = z.object({
  header: z.string().describe('Such as `Mcp-Name`, `Mcp-Name (Base64)` or `_meta.traceparent`.'),
  route: laneSchema,
  instance: z.string().optional(),
  basis: z.enum(['reported', 'inferred']).describe('The server said what arrived, or its replies imply it.'),
  sent: z.int(),
  intact: z.int(),
  altered: counts.describe('By kind: dropped, rewritten, doubled, or refused where that is all a reply shows.'),
  unknown: z.int().describe('The reply shows nothing either way.'),
});

const sessionsSchema = z.object({
  lost: shareSchema.describe('Sessions in which some request met an instance that did not know them.'),
  lostAtHop: z
    .array(z.object({ hop: z.int(), count: z.int() }))
    .describe('The request at which each was first lost. Hop 1 is the first after initialize.'),
  opened: counts.describe('How many sessions each instance opened.'),
});

const stateSchema = z.object({
  check: z.enum(['request-state', 'change-notifications']),
  replica: z.enum(['same', 'other', 'unknown']).describe('Relative to the one that minted the state or changed.'),
  worked: shareSchema,
});

export const measurementSchema = z.object({
  scenario: scenarioSchema,
  target: z.string().describe('A deployment of the lab, or the URL.'),
  about: z.string().optional(),
  balancer: z.string().optional(),
  role: z
    .enum(['subject', 'direct', 'faulty'])
    .describe('`direct` is the control with no balancer. `faulty` is a control that has to fail.'),
  passed: z.boolean().describe('Every threshold held, and no finding is above advice.'),
  asExpected: z.boolean().describe('It passed, or it is a faulty control that failed.'),
  thresholds: z.array(z.object({ name: z.string(), held: z.boolean() })),
  seconds: z.number(),
  vus: z.int(),
  requestsPerSecond: z.number(),
  failed: shareSchema.describe('Requests that failed, of those that were not rate-limited.'),
  failures: counts.describe('The failed requests by kind.'),
  rateLimited: z.int().describe('Requests answered with 429, which count neither way.'),
  latency: latencySchema.optional(),
  instances: counts.describe('How many requests each instance answered, where replies name it.'),
  generator: z.object({
    saturated: z.boolean().describe('k6 was the bottleneck, so rates and latencies describe k6 and not the target.'),
    reason: z.string().optional(),
  }),
  clients: z.array(clientSchema),
  headers: z.array(headerSchema).optional(),
  sessions: sessionsSchema.optional(),
  state: z.array(stateSchema).optional(),
  notes: z.array(z.string()).describe('What a reader needs in order not to misread the figures.'),
  findings: z.array(findingSchema),
  untested: z.array(untestedSchema),
});

const measuredSchema = z.object({
  k6: z.string().describe('Its version.'),
  measurements: z.array(measurementSchema),
  skipped: z.array(z.object({ scenario: scenarioSchema, target: z.string(), reason: z.string() })),
});

/** The `load` key of a run. */
export const loadSectionSchema = z.discriminatedUnion('status', [
  measuredSchema.extend({ status: z.literal('ran') }),
  z.object({ status: z.literal('not-run'), reason: z.string() }),
]);

export const loadSchema = documentSchema.extend({
  kind: z.literal('load'),
  url: z.string(),
  era: z.enum([...ERAS, 'mixed', 'unknown']),
  ...measuredSchema.shape,
  passed: z.array(z.string()).describe('The rules that were judged and held.'),
  couldNotTell: z.string().optional().describe('Why there is no verdict, or why not every scenario ran.'),
});

export type ScenarioName = z.infer<typeof scenarioSchema>;
export type Share = z.infer<typeof shareSchema>;
export type Latency = z.infer<typeof latencySchema>;
export type ClientLoad = z.infer<typeof clientSchema>;
export type HeaderLoad = z.infer<typeof headerSchema>;
export type SessionLoad = z.infer<typeof sessionsSchema>;
export type StateLoad = z.infer<typeof stateSchema>;
export type Measurement = z.infer<typeof measurementSchema>;
export type Measured = z.infer<typeof measuredSchema>;
export type LoadDocument = z.infer<typeof loadSchema>;
