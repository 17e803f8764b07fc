import type { Decoded } from '../../decoder.ts';
import { asObject, asString } from '../../jsonrpc.ts';
import { FIRST_MODERN, META, specLink } from '../../protocol.ts';
import type { Rule } from '../../rule.ts';
import { judgeModern, MODERN_VIOLATION } from './modern-requests.ts';

const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';
const LOG_LEVEL = 'io.modelcontextprotocol/logLevel';
/** The filter field through which a client asks for each notification. */
const FILTER_FIELD: ReadonlyMap<unknown, string> = new Map([
  ['notifications/tools/list_changed', 'toolsListChanged'],
  ['notifications/prompts/list_changed', 'promptsListChanged'],
  ['notifications/resources/list_changed', 'resourcesListChanged'],
  ['notifications/resources/updated', 'resourceSubscriptions'],
]);

function subscriptionFault({ received, sent, params }: Decoded): string | undefined {
  const notifications = received.filter(({ method }) => typeof method === 'string');
  if (notifications[0]?.method !== ACKNOWLEDGED) return `${notifications[0]?.method} came before the acknowledgement`;
  for (const { method, params: told } of notifications) {
    if (asObject(asObject(told)?._meta)?.[META.subscriptionId] !== sent[0]?.id) {
      return `${method} does not carry the request's id as its subscriptionId`;
    }
    const field = FILTER_FIELD.get(method);
    if (field !== undefined && !asObject(params?.notifications)?.[field]) return `${method} was not asked for`;
  }
  return undefined;
}

const subscription: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/subscription',
  spec: specLink(FIRST_MODERN, 'basic/patterns/subscriptions#acknowledgment'),
  summary: 'A subscriptions/listen stream breaks its contract.',
  expected: "The acknowledgement first, then only what was asked for, each with the request's id as subscriptionId.",
  fix: `Send ${ACKNOWLEDGED} at once, and put the id in _meta["${META.subscriptionId}"] of every notification.`,
  judge: (trace) =>
    judgeModern(
      trace,
      ({ method, received }) =>
        method === 'subscriptions/listen' && received.some((message) => typeof message.method === 'string'),
      'No subscription delivered a notification.',
      subscriptionFault,
    ),
};

function strayMessage({ method, meta, received }: Decoded): string | undefined {
  for (const message of received) {
    const name = asString(message.method);
    if (name !== undefined && 'id' in message) return `The stream of ${method} carried the request ${name}`;
    if (name === 'notifications/message' && meta?.[LOG_LEVEL] === undefined) {
      return `The stream of ${method} carried a log message that was not asked for`;
    }
  }
  return undefined;
}

const streamMessages: Rule = {
  ...MODERN_VIOLATION,
  id: 'modern/stream-messages',
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#receiving-messages'),
  summary: 'The modern lane sends a message that only legacy clients expect.',
  expected: 'No requests from the server, and no log messages unless the request set a log level.',
  fix: `Ask for input with an input_required result, and log only when _meta has "${LOG_LEVEL}".`,
  judge: (trace) =>
    judgeModern(
      trace,
      ({ meta, received, exchange }) => meta !== undefined && received.length > 0 && exchange.transport === 'http',
      'The modern lane sent no message over HTTP.',
      strayMessage,
    ),
};

export const MODERN_STREAM_RULES = [subscription, streamMessages];
