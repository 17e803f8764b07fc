// Routing as data. Import the types with `import type`, so that only a reader of lab files loads zod.
import { z } from 'zod';
import type { HeaderLine } from '../core/exchange.ts';
import { laneSchema } from '../core/results/finding.ts';
import { affects, headerFaults } from './faults.ts';
import { SAFE_NAME } from './site.ts';

export const nameSchema = z
  .string()
  .regex(SAFE_NAME, 'A name has letters, digits, "_", "." and "-", and starts with a letter or digit.');

const headerName = z.string().regex(/^[A-Za-z0-9][\w-]*$/, 'A header name has letters, digits, "_" and "-".');
const headerText = z.string().regex(/^[!-~]([ -~]*[!-~])?$/, 'A header value is printable ASCII, unpadded.');

const policySchema = z
  .enum(['round-robin', 'hash', 'sticky'])
  .describe('round-robin; hash of Mcp-Session-Id; or sticky, which learns the instance that issued each session.');

const servers = z.array(z.string()).min(1).describe('The servers whose replicas share the pool.');
const poolSchema = z.strictObject({ servers, policy: policySchema.default('round-robin') });

const routeSchema = z
  .strictObject({
    era: laneSchema.optional().describe('The era that MCP-Protocol-Version names. Without the header it is legacy.'),
    header: headerName.optional().describe('A header that the request carries.'),
    equals: headerText.optional().describe('The exact value of that header.'),
    path: z
      .string()
      .regex(/^\/[\w./~-]*$/, 'A path starts with "/" and has letters, digits and "_./~-".')
      .optional()
      .describe('How the path begins.'),
    method: z
      .string()
      .regex(/^[\w/.-]+$/, 'A method has letters, digits and "_/.-".')
      .optional()
      .describe('The JSON-RPC method, read from the body.'),
    pool: z.string().describe('Where a request goes when it meets every condition.'),
  })
  .refine(({ header, equals }) => equals === undefined || header !== undefined, {
    path: ['equals'],
    error: '"equals" needs a "header" beside it.',
  });

const FRAMING_HEADERS = ['Connection', 'Content-Length', 'Transfer-Encoding', 'Host'];
const faultyHeader = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]*\*?$/, 'A header name has letters, digits, "_" and "-", and may end in "*".')
  .refine((header) => !FRAMING_HEADERS.some((name) => affects({ header }, name)), 'HTTP itself needs that header.')
  .describe('A header, or a prefix such as Mcp-Param-*.');
const direction = z.enum(['request', 'reply']).default('request');

const faultSchema = z.discriminatedUnion('fault', [
  z.strictObject({ fault: z.literal('drop'), header: faultyHeader, in: direction }),
  z.strictObject({ fault: z.literal('double'), header: faultyHeader, in: direction }),
  z.strictObject({ fault: z.literal('rewrite'), header: faultyHeader, in: direction, to: headerText }),
  z.strictObject({ fault: z.literal('buffer-streams') }),
  z.strictObject({ fault: z.literal('cut-idle-streams'), seconds: z.number().min(0.01).max(86_400) }),
  z.strictObject({ fault: z.literal('replace-errors') }),
]);

const writtenSchema = z.strictObject({
  servers: servers.optional(),
  policy: policySchema.optional(),
  pools: z.record(nameSchema, poolSchema).optional().describe('In place of "servers", for more than one pool.'),
  routes: z.array(routeSchema).min(1).optional().describe('The first that matches wins. The last has no conditions.'),
  faults: z.array(faultSchema).default([]).describe('What the path does wrong, between the balancer and the pools.'),
});

export type Policy = z.infer<typeof policySchema>;
export type Pool = z.infer<typeof poolSchema>;
export type Route = z.infer<typeof routeSchema>;
export type Fault = z.infer<typeof faultSchema>;
export type HeaderFault = Extract<Fault, { header: string }>;
type Written = z.infer<typeof writtenSchema>;

export interface Routing {
  pools: Record<string, Pool>;
  routes: Route[];
  faults: Fault[];
}

/** Balancers differ in how two faults on one header combine. */
function overlaps(fault: Fault, earlier: readonly Fault[]): boolean {
  if (!('header' in fault)) return earlier.some((other) => other.fault === fault.fault);
  return headerFaults(earlier, fault.in).some((other) => affects(other, fault.header) || affects(fault, other.header));
}

function checkRouting({ servers, policy, pools, routes, faults }: Written, context: z.RefinementCtx): void {
  const complain = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: 'custom', message, path });
  faults.forEach((fault, at) => {
    if (overlaps(fault, faults.slice(0, at))) complain('An earlier fault already covers this.', 'faults', at);
  });
  if (pools === undefined) {
    if (routes !== undefined) complain('"routes" needs "pools" to send to.', 'routes');
    else if (servers === undefined) complain('Give "servers" for one pool, or "pools" and "routes" for several.');
    return;
  }
  if (servers ?? policy) complain('With "pools", this belongs inside each pool.', servers ? 'servers' : 'policy');
  if (routes === undefined) complain('"pools" needs "routes", which say what goes to each.', 'pools');
  routes?.forEach(({ pool, ...conditions }, at) => {
    const isLast = at === routes.length - 1;
    const takesAll = Object.keys(conditions).length === 0;
    if (!Object.hasOwn(pools, pool)) {
      complain(`There is no pool "${pool}". The pools are: ${Object.keys(pools).join(', ')}.`, 'routes', at, 'pool');
    }
    if (isLast && !takesAll) complain('End with a route that has only "pool", for all the rest.', 'routes', at);
    if (!isLast && takesAll) complain('This route takes everything, so those after it never apply.', 'routes', at);
  });
}

/** Routing as people write it. A lab file adds its own keys with `.safeExtend()`. */
export const routingSchema = writtenSchema.superRefine(checkRouting);
export type WrittenRouting = z.infer<typeof routingSchema>;

/** Spells out the one-pool shorthand. */
export function routingOf({ servers = [], policy = 'round-robin', pools, routes, faults }: WrittenRouting): Routing {
  return { pools: pools ?? { all: { servers, policy } }, routes: routes ?? [{ pool: 'all' }], faults };
}

/** One running replica of a server. */
export interface Instance {
  name: string;
  /** The server that it is a replica of. A pool may name either. */
  server: string;
  /** Its MCP endpoint. */
  url: string;
  /** Set for a server that the lab did not start. It gets its own Host and these headers, which no file ever holds. */
  remote?: { headers: HeaderLine[] } | undefined;
}

export interface Deployment {
  name: string;
  routing: Routing;
  /** May hold more than the pools name. */
  instances: Instance[];
}
