// What every build serves. It knows no SDK: each adapter supplies a `Call`.
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { countExecutions, recordExecution } from './executions.ts';
import { settings } from './settings.ts';

export type HeaderLines = [name: string, value: string][];

export interface Call {
  meta: Record<string, unknown> | undefined;
  /** The `Mcp-*` headers of the request that carried the call. */
  arrived: HeaderLines;
  signal: AbortSignal;
  notify(notification: { method: 'notifications/progress'; params: Progress }): Promise<void>;
  /** Asks the user `QUESTION`, and gives the answer. */
  elicit(): Promise<unknown>;
  /** Absent on a lane that has no stream on which to send the notification. */
  announceChange: (() => unknown) | undefined;
}

type Progress = { progressToken: string | number; progress: number; total: number };
type ToolResult = { content: [{ type: 'text'; text: string }] };

export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  inputSchema: { type: 'object' };
  run(args: unknown, call: Call): Promise<ToolResult>;
}

export const SERVER_INFO = { name: 'mcp-lab', version: '1.0.0' };

export const QUESTION = {
  message: 'Go ahead?',
  requestedSchema: {
    type: 'object' as const,
    properties: { confirmed: { type: 'boolean' as const } },
    required: ['confirmed'],
  },
};

function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  answer: (args: z.infer<z.ZodObject<Shape>>, call: Call) => object | Promise<object>,
): Tool {
  const input = z.object(shape);
  return {
    name,
    description,
    input,
    inputSchema: { ...z.toJSONSchema(input, { io: 'input' }), type: 'object' },
    async run(args, call) {
      const fields = await answer(input.parse(args ?? {}), call);
      const text = JSON.stringify({ ...fields, instance: settings.instance, arrived: call.arrived });
      return { content: [{ type: 'text', text }] };
    },
  };
}

const token = z.string().max(200).optional();

export const TOOLS: readonly Tool[] = [
  tool(
    'echo',
    'Returns its arguments and trace context. Modern clients also send the region as a header.',
    { text: z.string().default(''), token, region: z.string().optional().meta({ 'x-mcp-header': 'Region' }) },
    (args, { meta }) => {
      recordExecution(args.token);
      const { traceparent, tracestate, baggage } = meta ?? {};
      return { text: args.text, region: args.region, trace: { traceparent, tracestate, baggage } };
    },
  ),
  tool(
    'count',
    'Reports progress at each step.',
    { steps: z.int().min(1).max(100).default(2), delayMs: z.int().min(0).max(10_000).default(0) },
    async ({ steps, delayMs }, { meta, notify, signal }) => {
      const progressToken = meta?.progressToken as Progress['progressToken'] | undefined;
      for (let progress = 1; progress <= steps; progress++) {
        if (progressToken !== undefined) {
          await notify({ method: 'notifications/progress', params: { progressToken, progress, total: steps } });
        }
        if (delayMs > 0) await delay(delayMs, undefined, { signal });
      }
      return { steps };
    },
  ),
  tool('confirm', 'Asks the user a question, and returns the answer.', {}, async (_args, call) => ({
    answer: await call.elicit(),
  })),
  tool('announce_change', 'Sends notifications/tools/list_changed.', {}, async (_args, { announceChange }) => {
    if (!announceChange) throw new Error('This lane is stateless, so it has no stream on which to announce a change.');
    await announceChange();
    return { announced: true };
  }),
  tool('executions', 'Counts the runs of echo on this instance: all, or those with a token.', { token }, (args) => ({
    count: countExecutions(args.token),
  })),
];

export const PROMPT = {
  name: 'greeting',
  description: 'A fixed greeting.',
  result: { messages: [{ role: 'user' as const, content: { type: 'text' as const, text: 'Hello from the lab.' } }] },
};

const ABOUT = { uri: 'lab://about', mimeType: 'text/plain' };
export const RESOURCE = {
  listing: { ...ABOUT, name: 'about' },
  result: { contents: [{ ...ABOUT, text: 'A subject of mcp-lab.' }] },
};
