import { z } from 'zod';
import { documentSchema, laneSchema } from './finding.ts';

const versionSetSchema = z.object({
  versions: z.array(z.string()).describe('Empty when nothing shows any.'),
  complete: z.boolean().describe('False when these are only the ones that the capture happens to prove.'),
  source: z.string().describe('Where they come from, in a few words.'),
});

const laterRequestSchema = z.object({
  exchange: z.int().describe('The position in the trace of the first of them, from 0.'),
  count: z.int().describe('How many requests in a row were alike in all of the rest.'),
  label: z.string().describe('The JSON-RPC method, or else the HTTP one.'),
  versionHeader: z
    .string()
    .nullable()
    .optional()
    .describe('Null when not sent; absent when the capture cannot show it.'),
  session: z.string().optional(),
  answer: z.string().describe('The reply in a few words.'),
  status: z.int().optional(),
  instance: z.string().optional(),
});

const DIAGNOSES = [
  'agreed',
  'counter-offer',
  'fallback',
  'no-shared-version',
  'server-did-not-echo',
  'header-missing',
  'header-stale',
  'header-doubled',
  'went-on-unsupported',
  'other-instance',
  'out-of-order',
  'never-asked-modern',
  'other-fault',
  'could-not-tell',
] as const;

const diagnosisSchema = z.object({
  kind: z.enum(DIAGNOSES),
  summary: z.string(),
  exchange: z.int().optional().describe('Where the conversation first went wrong.'),
  rule: z.string().optional().describe('The finding that says more.'),
  request: z.string().optional().describe('A curl command for the request that should have been sent.'),
});

const conversationSchema = z.object({
  client: z.string().optional(),
  server: z.string().optional(),
  url: z.string(),
  exchanges: z.int(),
  firstExchange: z.int(),
  lane: laneSchema.optional(),
  proposed: z.string().optional(),
  selected: z.string().optional(),
  clientVersions: versionSetSchema,
  serverVersions: versionSetSchema,
  later: z.array(laterRequestSchema),
  diagnosis: diagnosisSchema,
});

export const explainSchema = documentSchema.extend({
  kind: z.literal('explain'),
  source: z.enum(['har', 'curl', 'log', 'error']).describe('What the capture was read as.'),
  exchanges: z.int(),
  ignored: z.int().describe('Requests in the capture that are not MCP.'),
  passed: z.array(z.string()),
  conversations: z.array(conversationSchema),
});

export type Explanation = z.infer<typeof explainSchema>;
export type ConversationRecord = z.infer<typeof conversationSchema>;
export type Diagnosis = z.infer<typeof diagnosisSchema>;
export type VersionSet = z.infer<typeof versionSetSchema>;
export type LaterRequest = z.infer<typeof laterRequestSchema>;
