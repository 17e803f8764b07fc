// Whether a requestState that one replica minted can be redeemed on another. It needs a tool that asks for input, and
// cancels every question that the tool asks. `mcp-lab load` adds the other half, change notifications, which k6 cannot
// stream.
//
//   k6 run scenarios/state.ts -e MCP_URL=http://localhost:3000/mcp -e 'MCP_CALL={"tool":"confirm"}'
import type { Decoded } from '../core/decoder.ts';
import { asObject, asString, type JsonObject } from '../core/jsonrpc.ts';
import { isUnanswered, OK, outcomeOf, RATE_LIMITED, TOOL_ERROR } from '../core/outcome.ts';
import { FIRST_MODERN } from '../core/protocol.ts';
import { type Draft, modernRequest } from '../core/requests.ts';
import { Conversation, countJourney } from './lib/conversation.ts';
import { toBase64 } from './lib/http.ts';
import { isPaused } from './lib/sessions.ts';
import { optionsFor, settings } from './lib/settings.ts';
import { type Reading, Step } from './lib/step.ts';
import { ask, type Survey, survey } from './lib/survey.ts';
import { counter, stop } from './lib/tally.ts';

const STATE_REFUSED = 'state-refused';
const TRIES = 4;

export const options = optionsFor(2);

function callOf({ inputSchemas }: Survey, id: number, retry: JsonObject = {}): Draft {
  const params = { name: settings.calls[0]?.tool, arguments: settings.calls[0]?.arguments, ...retry };
  const capabilities = { elicitation: { form: {} } };
  return modernRequest(id, 'tools/call', { toBase64, params, capabilities, inputSchema: inputSchemas[0] });
}

export function setup(): Survey {
  const skip = (reason: string): never => stop(reason, { isInapplicable: true });
  if (settings.calls.length === 0) skip('No tool was named, and only a tool can mint a requestState.');
  const found = survey();
  if (!found.clients.includes('modern')) skip('Only the modern lane has requestState.');
  for (let tried = 0; tried < TRIES; tried++) {
    const { result } = ask(callOf(found, 1));
    if (result?.requestState !== undefined) return found;
    if (result !== undefined) break;
  }
  return skip(`The tool ${settings.calls[0]?.tool} returned no requestState.`);
}

function outcomeOfRetry(decoded: Decoded): string {
  const outcome = outcomeOf(decoded);
  // A tool may well report a cancelled question as an error. It ran, so the state was accepted.
  return outcome === TOOL_ERROR ? OK : outcome.startsWith('error') ? STATE_REFUSED : outcome;
}

function redeem(found: Survey, conversation: Conversation, minted: Reading): string {
  const { requestState, inputRequests } = minted.decoded.result ?? {};
  const answers = Object.keys(asObject(inputRequests) ?? {}).map((key) => [key, { action: 'cancel' }]);
  const retry = callOf(found, 3, { requestState, inputResponses: Object.fromEntries(answers) });
  const redeemed = conversation.take(new Step(retry, { outcomeOf: outcomeOfRetry }));
  if (redeemed === undefined || redeemed.outcome === RATE_LIMITED || isUnanswered(redeemed.outcome))
    return 'unanswered';
  const isKnown = minted.instance !== undefined && redeemed.instance !== undefined;
  const replica = !isKnown ? 'unknown' : minted.instance === redeemed.instance ? 'same' : 'other';
  const ok = redeemed.outcome === OK;
  counter(`requestState, ${replica} replica: ${ok ? 'redeemed' : 'refused'}`, ok, { of: 'state', replica, ok })();
  return replica;
}

const discover = new Step(modernRequest(2, 'server/discover', { toBase64 }));
let call: Step | undefined;

export default function (found: Survey): void {
  if (isPaused()) return;
  call ??= new Step(callOf(found, 1));
  const conversation = new Conversation();
  const minted = conversation.take(call);
  // Round-robin would otherwise keep every retry the same distance from its call, and never try the same replica.
  while (Math.random() < 0.5) conversation.take(discover);
  const hasState = minted !== undefined && asString(minted.decoded.result?.requestState) !== undefined;
  const replica = hasState ? redeem(found, conversation, minted) : 'none';
  countJourney(conversation, 'modern', FIRST_MODERN);
  conversation.close(`state ${replica}`);
}
