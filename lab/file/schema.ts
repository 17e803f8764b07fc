import { z } from 'zod';
import { FEATURES } from '../../core/catalogue.ts';
import { ERAS, REVISIONS } from '../../core/protocol.ts';
import { nameSchema, routingSchema } from '../../lb/routing.ts';
import { BUILDS } from '../../servers/builds.ts';
import { loadEntrySchema } from '../load/plan.ts';
import { acceptanceSchema } from './acceptance.ts';

const MOST_REPLICAS = 100;

const text = z.string().trim().min(1, 'This cannot be empty.');
const about = z.string().optional().describe('A sentence for the report.');
const era = z.enum(ERAS);
const scalar = z.union([z.string(), z.number(), z.boolean()], 'Give text, a number or a boolean.');
const specimen = z.boolean().optional().describe('Faulty on purpose: failing as predicted does not fail the run.');

/** Compose files teach people to put quotes around numbers. */
function wholeNumber(most: number): z.ZodType<number> {
  return z.preprocess(
    (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
    z.int().min(1).max(most),
  );
}

const features = z.array(z.enum(FEATURES)).optional();

const program = {
  about,
  sdk: z.string().optional().describe('The SDK and its release, for the report.'),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/, 'A variable name has letters, digits and "_".'), scalar)
    .default({})
    .describe('Environment variables.'),
  requires: z.array(text).default([]).describe('Programs that it needs. If one is missing, its cells are not run.'),
  setup: text.optional().describe('A shell command to run first, once however many entries name it.'),
  transport: z.enum(['streamable-http', 'http-sse']).optional().describe('The default is streamable-http.'),
  versions: z.array(z.enum(REVISIONS)).min(1).optional().describe('The revisions that it speaks.'),
  features: z
    .strictObject({ legacy: features, modern: features })
    .optional()
    .describe("The features of the lab's own catalogue that it offers on each lane."),
};

const SOURCES = ['builtin', 'command', 'image', 'url'] as const;
const APPLIES_TO: Record<string, readonly (typeof SOURCES)[number][]> = {
  port: ['image'],
  path: ['command', 'image'],
  replicas: ['builtin', 'command', 'image'],
};

const serverSchema = z
  .strictObject({
    builtin: z
      .enum(BUILDS.map(({ name }) => name))
      .optional()
      .describe("One of the lab's own builds."),
    command: text.optional().describe("A shell command, run in the lab file's folder, that listens on $PORT."),
    image: text.optional().describe('A container image.'),
    url: text.optional().describe('An endpoint that is already running.'),
    port: wholeNumber(65_535).optional().describe('Where the image listens. It also gets this as $PORT.'),
    path: z
      .string()
      .regex(/^\/\S*$/, 'A path starts with "/".')
      .optional()
      .describe('The default is /mcp.'),
    replicas: wholeNumber(MOST_REPLICAS).optional(),
    headers: z
      .record(z.string().regex(/^[\w-]+$/, 'A header name has letters, digits, "_" and "-".'), scalar)
      .default({})
      .describe('Added to each request.'),
    era: era.optional().describe('What you believe it to be. The run fails if it is not. By default it is probed.'),
    sessions: z.boolean().optional().describe('Its legacy sessions live in one replica. By default this is probed.'),
    catalogue: z.boolean().optional().describe("It serves the lab's own catalogue, whose tools may all be called."),
    specimen,
    ...program,
  })
  .superRefine((server, context) => {
    const complain = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', message, path });
    const [source, second] = SOURCES.filter((key) => server[key] !== undefined);
    if (source === undefined) return complain('Say what to run, with "command", "image", "url" or "builtin".');
    if (second !== undefined) return complain(`A server has "${source}" or "${second}", not both.`, second);
    for (const [key, sources] of Object.entries(APPLIES_TO)) {
      if (key in server && !sources.includes(source)) {
        const hint = key === 'port' && source === 'command' ? ' A command must listen on $PORT.' : '';
        complain(`This goes with ${sources.map((name) => `"${name}"`).join(' or ')}, not "${source}".${hint}`, key);
      }
    }
  });

const clientSchema = z.strictObject({
  command: text.describe("A shell command, run in the lab file's folder. It gets $MCP_URL; exit 0 means it worked."),
  era: era.describe('legacy sends initialize, modern does not, and dual does whichever the server needs.'),
  protocol: z.enum(['exit-code', 'lines']).default('exit-code').describe('With lines, it reports each step.'),
  ...program,
});

const deploymentSchema = routingSchema.safeExtend({ about, specimen });

export const labFileSchema = z
  .strictObject({
    $schema: z.string().optional(),
    servers: z
      .record(nameSchema, serverSchema)
      .refine((all) => Object.keys(all).length > 0, 'Name at least one server.'),
    clients: z.record(nameSchema, clientSchema).nullish().describe('Besides the built-in ones.'),
    builtinClients: z.array(z.string()).optional().describe('Which built-in clients take part. By default all do.'),
    call: z
      .strictObject({ tool: text, arguments: z.record(z.string(), z.json()).default({}) })
      .optional()
      .describe('A tool that is safe to call many times. Without it, no tool of your servers is called.'),
    deployments: z.record(nameSchema, deploymentSchema).nullish().describe('Besides each server alone.'),
    rehearsals: z
      .array(z.strictObject({ old: z.string(), new: z.string() }))
      .default([])
      .describe('Migrations from one server to another that a run rehearses.'),
    load: z
      .array(loadEntrySchema)
      .optional()
      .describe('The load stage. By default, the scenarios that apply to each deployment.'),
    accept: z.array(acceptanceSchema).default([]).describe('Known findings and cells that do not fail the run.'),
    deviations: text.optional().describe("A file of known deviations for this lab's own servers and clients."),
  })
  .meta({ title: 'An mcp-lab lab file' });

export type LabFile = z.infer<typeof labFileSchema>;
export type WrittenServer = z.infer<typeof serverSchema>;
export type WrittenClient = z.infer<typeof clientSchema>;
