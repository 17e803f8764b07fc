// How a client shows that a feature of the lab's catalogue works. Each check throws if it does not.
import { setTimeout as delay } from 'node:timers/promises';
import { type Feature, PROMPT, RESOURCE, TOOL } from '../core/catalogue.ts';
import type { JsonObject } from '../core/jsonrpc.ts';
import type { ToolCall } from '../core/target.ts';
import type { Connection } from './sdk/connection.ts';

export interface Trial {
  connection: Connection;
  /** Resolves with the first failure outside any call, past or future, whose text matches. */
  backgroundError(pattern: RegExp): Promise<Error>;
  /** Whether the journey has stopped waiting for this check. */
  isOver(): boolean;
}

const REGION = 'eu-west';
/** An SDK drops progress that it reads together with the result, so a miss is tried again at a slower pace. */
const PROGRESS_PACES_MS = [0, 100, 1000];
const FIRST_REANNOUNCE_MS = 40;
const REANNOUNCE_GROWTH = 1.1;

/** The text of a tool's result. A result that reports an error is thrown. */
export async function callForText(connection: Connection, call: ToolCall, onProgress?: () => void): Promise<string> {
  const { isError, content } = await connection.callTool(call, onProgress);
  const text = Array.isArray(content) ? content.map((block) => block.text ?? '').join('') : '';
  if (isError) throw new Error(`${call.tool} reported an error: ${text}`);
  return text;
}

export async function callCatalogue(connection: Connection, tool: string, args: JsonObject = {}): Promise<JsonObject> {
  return JSON.parse(await callForText(connection, { tool, arguments: args }));
}

/** An SDK reports some losses only in the background, and then waits for what can no longer come. */
async function unless<Result>(lost: Promise<Error>, work: Promise<Result>): Promise<Result> {
  return Promise.race([work, lost.then((error) => Promise.reject(error))]);
}

async function progress({ connection }: Trial): Promise<void> {
  let heard = false;
  for (const delayMs of PROGRESS_PACES_MS) {
    await callForText(connection, { tool: TOOL.progress, arguments: { steps: 1, delayMs } }, () => {
      heard = true;
    });
    if (heard) return;
  }
  throw new Error('The call finished, but no progress arrived.');
}

async function elicitation({ connection, backgroundError }: Trial): Promise<void> {
  const call = callCatalogue(connection, TOOL.elicitation);
  const { answer } = await unless(backgroundError(/Failed to send response/), call);
  if ((answer as JsonObject | undefined)?.action !== 'accept') throw new Error('The tool did not get the answer.');
}

/** A client opens its stream in the background, so the first announcement may come too early for it. */
async function listChanged({ connection, backgroundError, isOver }: Trial): Promise<void> {
  const heard = Promise.withResolvers<true>();
  await connection.watchTools(() => heard.resolve(true));
  const outcome = unless(backgroundError(/Failed to open SSE stream/), heard.promise);
  outcome.catch(() => {});
  for (let waitMs = FIRST_REANNOUNCE_MS; !isOver(); waitMs *= REANNOUNCE_GROWTH) {
    await callCatalogue(connection, TOOL.listChanged);
    if (await Promise.race([outcome, delay(waitMs, false, { ref: false })])) return;
  }
}

async function headerParam({ connection }: Trial): Promise<void> {
  const { arrived } = await callCatalogue(connection, TOOL.echo, { region: REGION });
  const mirrored = (arrived as string[][]).some(
    ([name, value]) => /^mcp-param-region$/i.test(`${name}`) && value === REGION,
  );
  if (!mirrored) throw new Error('The call ran, but Mcp-Param-Region did not reach the server.');
}

export const FEATURE_CHECKS: Record<Feature, (trial: Trial) => Promise<unknown>> = {
  progress,
  elicitation,
  'list-changed': listChanged,
  'header-param': headerParam,
  prompt: ({ connection }) => connection.getPrompt(PROMPT),
  resource: ({ connection }) => connection.readResource(RESOURCE),
};
