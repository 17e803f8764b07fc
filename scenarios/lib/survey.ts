// What a scenario's setup() finds out, once, before any load.
import exec from 'k6/execution';
import type { Decoded } from '../../core/decoder.ts';
import { asObject, asString } from '../../core/jsonrpc.ts';
import { outcomeOf, RATE_LIMITED } from '../../core/outcome.ts';
import { ERAS, type Era, NEWEST_LEGACY } from '../../core/protocol.ts';
import { type Draft, initialize, modernRequest } from '../../core/requests.ts';
import { decode, type Sent, toBase64, transmit } from './http.ts';
import { end, isPaused, respectLimit } from './sessions.ts';
import { settings } from './settings.ts';
import { Step, type StepOptions } from './step.ts';
import { metrics, stop } from './tally.ts';
import { FIRST_FREE_ID, type Opening } from './walker.ts';

/** Instances may differ, so one refusal settles nothing. */
const TRIES = 8;
const MOST_PAGES = 20;
const LONGEST_PAUSE_SECONDS = 10;
const HOW_TO_SIGN_IN = settings.isRecording ? '--bearer-env, -H or a lab file' : 'MCP_TOKEN or MCP_HEADERS';

export interface Survey {
  clients: Era[];
  /** The input schema of each tool in MCP_CALL, which says what is mirrored into headers. */
  inputSchemas: unknown[];
}

/** Sends a request that is not part of the load. It waits out one short 429, and stops the test at a 401. */
export function ask(draft: Draft, conversation: Sent[] = [], deliberate?: string): Decoded {
  let sent = transmit(draft);
  if (sent.response.status === 429) {
    respectLimit(sent.response);
    for (let waited = 0; waited < LONGEST_PAUSE_SECONDS && isPaused();) waited++;
    if (!isPaused()) sent = transmit(draft);
  }
  conversation.push({ ...sent, deliberate });
  const decoded = decode(sent);
  if (decoded.status === 401) stop(`The endpoint answered 401. Pass credentials with ${HOW_TO_SIGN_IN}.`);
  if (outcomeOf(decoded) === RATE_LIMITED) stop('The endpoint keeps answering 429 before any load. Try again later.');
  return decoded;
}

function serves(draft: Draft, isServed: (decoded: Decoded) => boolean): boolean {
  for (let tried = 0; tried < TRIES; tried++) {
    const decoded = ask(draft);
    const { failure } = decoded.exchange;
    if (failure !== undefined) stop(`The endpoint cannot be reached: ${failure.message}`);
    if (decoded.sessionIssued !== undefined) {
      end({ version: asString(decoded.result?.protocolVersion) ?? NEWEST_LEGACY, id: decoded.sessionIssued }, []);
    }
    if (isServed(decoded)) return true;
  }
  return false;
}

function findClients(): Era[] {
  const legacy = serves(initialize(1, NEWEST_LEGACY), ({ result }) => result !== undefined);
  const modern = serves(modernRequest(1, 'server/discover', { toBase64 }), ({ answered }) => answered === 'modern');
  if (!legacy && !modern) stop('Neither initialize nor server/discover got an answer over Streamable HTTP.');
  return ERAS.filter((era) => ({ legacy, dual: true, modern })[era]);
}

function listTools(): unknown[] {
  const tools: unknown[] = [];
  let cursor: string | undefined;
  for (let pages = 0, refusals = 0; pages < MOST_PAGES && refusals < TRIES;) {
    const { result, sessionIssued } = ask(modernRequest(1, 'tools/list', { toBase64, params: { cursor } }));
    if (sessionIssued !== undefined) end({ version: NEWEST_LEGACY, id: sessionIssued }, []);
    if (!Array.isArray(result?.tools)) {
      refusals++;
      continue;
    }
    pages++;
    tools.push(...result.tools);
    cursor = asString(result.nextCursor);
    if (cursor === undefined) break;
  }
  return tools;
}

export function survey(): Survey {
  // k6 does not apply a threshold to a metric that has no samples.
  metrics.journeys.add(0);
  const clients = settings.clients ?? findClients();
  const tools = settings.calls.length > 0 && clients.includes('modern') ? listTools().map(asObject) : [];
  const inputSchemas = settings.calls.map(({ tool }) => tools.find((listed) => listed?.name === tool)?.inputSchema);
  return { clients, inputSchemas };
}

/** The tools of MCP_CALL in turn. Where none is named, the first request again. */
export function workSteps(
  opening: Opening,
  { inputSchemas }: Survey,
  count: number,
  options?: StepOptions & { meta?: object },
): Step[] {
  return Array.from({ length: count }, (_, position) => {
    const at = position % settings.calls.length;
    const call = settings.calls[at];
    const params = { name: call?.tool, arguments: call?.arguments, _meta: options?.meta };
    const method = call ? 'tools/call' : opening.firstMethod;
    return new Step(
      opening.request(FIRST_FREE_ID + position, method, { params, inputSchema: inputSchemas[at] }),
      options,
    );
  });
}

/** In turn and not by chance, so that even a short run has every client. */
export function nextClient({ clients }: Survey): Era {
  return clients[exec.scenario.iterationInTest % clients.length] as Era;
}
