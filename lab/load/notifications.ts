// The half of the `state` scenario that needs open streams, which k6 cannot read as they arrive.
import { setTimeout as delay } from 'node:timers/promises';
import { openHttpWire } from '../../clients/wire/http.ts';
import type { Wire } from '../../clients/wire/wire.ts';
import { decodeTrace } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import type { Trace } from '../../core/exchange.ts';
import { asObject } from '../../core/jsonrpc.ts';
import { modernRequest } from '../../core/requests.ts';
import type { StateLoad } from '../../core/results/load.ts';
import { acknowledgementOf, LISTEN } from '../../core/streams.ts';
import type { Target, ToolCall } from '../../core/target.ts';
import { withMethod } from '../../core/views.ts';
import { toBase64 } from '../../system/base64.ts';
import { stateRows } from './figures.ts';

const LISTENERS = 12;
const ACKNOWLEDGE_MS = 5000;
/** How long a listener has to hear of the change, and how long all stay once all have. */
const HEAR_MS = 2000;
const LINGER_MS = 300;
const FILTER = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };

const hasHeard = ({ received }: Decoded): boolean =>
  received.some(({ method }) => /^notifications\/\w+\/list_changed$/.test(String(method)));

/** Each promise also settles when the stream ends. */
function listen(wire: Wire, conversation: string): Record<'acknowledged' | 'heard', Promise<void>> {
  const reached = { acknowledged: (): void => {}, heard: (): void => {} };
  const when = (event: keyof typeof reached): Promise<void> =>
    new Promise((resolve) => {
      reached[event] = resolve;
    });
  const promises = { acknowledged: when('acknowledged'), heard: when('heard') };
  function until(soFar: Decoded): boolean {
    if (acknowledgementOf(soFar)) reached.acknowledged();
    if (hasHeard(soFar)) reached.heard();
    return soFar.response !== undefined;
  }
  const ended = (): void => void [reached.acknowledged(), reached.heard()];
  const draft = modernRequest(wire.nextId(), LISTEN, { toBase64, params: { notifications: FILTER } });
  wire.send(draft, { fresh: true, conversation, until, timeoutMs: 60_000 }).then(ended, ended);
  return promises;
}

function allWithin(promises: readonly Promise<void>[], ms: number): Promise<unknown> {
  return Promise.race([Promise.all(promises), delay(ms, undefined, { ref: false })]);
}

async function makeChange(wire: Wire, { tool, arguments: values }: ToolCall): Promise<Decoded> {
  const conversation = 'change';
  const { result } = await wire.send(modernRequest(wire.nextId(), 'tools/list', { toBase64 }), { conversation });
  const listed = Array.isArray(result?.tools)
    ? result.tools.map(asObject).find((one) => one?.name === tool)
    : undefined;
  const options = { toBase64, params: { name: tool, arguments: values }, inputSchema: listed?.inputSchema };
  return wire.send(modernRequest(wire.nextId(), 'tools/call', options), { conversation });
}

export interface Hearing {
  rows: StateLoad[];
  trace: Trace;
  notes: string[];
}

function untried(why: string): Hearing {
  return { rows: [], trace: [], notes: [`${why}, so change notifications were not tested.`] };
}

/** Calls a tool once while a dozen listeners wait. There are no rows if nobody heard, as it may change nothing. */
export async function hearChange(target: Target, call: ToolCall, signal?: AbortSignal): Promise<Hearing> {
  const wire = openHttpWire(target, { signal });
  let changedOn: string | undefined;
  try {
    const listeners = Array.from({ length: LISTENERS }, (_, at) => listen(wire, `listener-${at + 1}`));
    await allWithin(
      listeners.map(({ acknowledged }) => acknowledged),
      ACKNOWLEDGE_MS,
    );
    if (!decodeTrace(wire.trace).some(acknowledgementOf)) return untried('No subscription was acknowledged');
    changedOn = (await makeChange(wire, call)).exchange.instance;
    await allWithin(
      listeners.map(({ heard }) => heard),
      HEAR_MS,
    );
    await delay(LINGER_MS, undefined, { signal });
  } finally {
    await wire.close();
  }
  const trials = withMethod(decodeTrace(wire.trace), LISTEN)
    .filter(acknowledgementOf)
    .map((listener) => {
      const { instance } = listener.exchange;
      const replica =
        instance === undefined || changedOn === undefined ? 'unknown' : instance === changedOn ? 'same' : 'other';
      return { replica, ok: hasHeard(listener), count: 1 } as const;
    });
  return trials.some(({ ok }) => ok)
    ? { rows: stateRows('change-notifications', trials), trace: wire.trace, notes: [] }
    : untried('No listener heard of any change from the named tool');
}
