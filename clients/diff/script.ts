import type { Decoded } from '../../core/decoder.ts';
import type { Exchange } from '../../core/exchange.ts';
import { withHeader } from '../../core/headers.ts';
import { asObject, asString, type JsonObject } from '../../core/jsonrpc.ts';
import { HEADER, LEGACY_REVISIONS, NEWEST_LEGACY } from '../../core/protocol.ts';
import {
  type Draft,
  endSession,
  initialize,
  initialized,
  legacyRequest,
  modernRequest,
  openStream,
  type Session,
} from '../../core/requests.ts';
import { RESULT_SHAPES } from '../../core/shapes.ts';
import type { ToolCall } from '../../core/target.ts';
import { selectedVersion } from '../../core/views.ts';
import { toBase64 } from '../../system/base64.ts';
import type { SendOptions, Wire } from '../wire/wire.ts';

/** Each exchange by what was sent. Every walk uses the same names and ids, so that replies can be set side by side. */
export type Walk = Map<string, Exchange>;

export const STREAM = 'GET for a stream';
/** Some servers send a stream's headers only with its first event, so they get this long beyond two handshakes. */
const STREAM_WAIT_MS = 200;
const MOST_PAGES = 20;
const ABSENT = 'mcp-lab-absent';

export const nameOfCall = ({ tool }: ToolCall): string => `tools/call of ${tool}`;

class Conversation {
  readonly walk: Walk = new Map();
  readonly #wire: Wire;
  readonly #label: string;
  session: Session = { version: NEWEST_LEGACY };

  constructor(wire: Wire) {
    this.#wire = wire;
    this.#label = `diff ${wire.nextId()}`;
  }

  async send(name: string, draft: Draft, options: SendOptions = {}): Promise<Decoded> {
    const decoded = await this.#wire.send(draft, { ...options, conversation: this.#label });
    this.walk.set(name, decoded.exchange);
    return decoded;
  }

  request(method: string, params?: JsonObject): Draft {
    return legacyRequest(2, this.session, method, params);
  }

  ask(name: string, method: string, params?: JsonObject): Promise<Decoded> {
    return this.send(name, this.request(method, params));
  }

  async open(version: string, suffix: string): Promise<Decoded> {
    const handshake = await this.send(`initialize ${suffix}`, initialize(1, version));
    this.session = { version: selectedVersion(handshake) ?? version, id: handshake.sessionIssued };
    await this.send(`notifications/initialized ${suffix}`, initialized(this.session));
    return handshake;
  }
}

async function basics(talk: Conversation, version: string): Promise<void> {
  await talk.open(version, `at ${version}`);
  await talk.ask(`ping at ${version}`, 'ping');
  await talk.ask(`tools/list at ${version}`, 'tools/list');
  await talk.send(`DELETE at ${version}`, endSession(talk.session));
}

/** Walks every page of a list, and gives its first entry. */
async function list(talk: Conversation, method: string, field: string): Promise<JsonObject | undefined> {
  const first = await talk.ask(method, method);
  let cursor = asString(first.result?.nextCursor);
  for (let page = 2; cursor && page <= MOST_PAGES; page++) {
    cursor = asString((await talk.ask(`${method}, page ${page}`, method, { cursor })).result?.nextCursor);
  }
  return asObject([first.result?.[field]].flat()[0]);
}

async function features(talk: Conversation, call: ToolCall | undefined): Promise<void> {
  const handshake = await talk.open(NEWEST_LEGACY, 'before the lists');
  for (const [method, shape] of RESULT_SHAPES) {
    const entry = shape.list && (await list(talk, method, shape.list.field));
    if (entry && method === 'prompts/list')
      await talk.ask('prompts/get of the first', 'prompts/get', { name: entry.name });
    if (entry && method === 'resources/list')
      await talk.ask('resources/read of the first', 'resources/read', { uri: entry.uri });
  }
  if (call) await talk.ask(nameOfCall(call), 'tools/call', { name: call.tool, arguments: call.arguments });
  const timeoutMs = STREAM_WAIT_MS + 2 * handshake.exchange.durationMs;
  await talk.send(STREAM, openStream(talk.session), { until: () => true, timeoutMs });
}

async function refusals(talk: Conversation): Promise<void> {
  await talk.open('2025-01-01', 'at an unknown version');
  await talk.ask('an unknown method', `${ABSENT}/method`);
  await talk.ask('prompts/get of an absent prompt', 'prompts/get', { name: ABSENT });
  await talk.ask('resources/read of an absent resource', 'resources/read', { uri: `mcp-lab://${ABSENT}` });
  await talk.ask('completion/complete for an absent prompt', 'completion/complete', {
    ref: { type: 'ref/prompt', name: ABSENT },
    argument: { name: 'topic', value: '' },
  });
  const ping = talk.request('ping');
  const changed = (name: string, value?: string): Draft => ({
    ...ping,
    headers: withHeader(ping.headers, name, value),
  });
  const wrong: [string, Draft][] = [
    ['ping with no version header', changed(HEADER.version)],
    ['ping with an unknown version header', changed(HEADER.version, '2025-01-01')],
    ['ping with no session id', changed(HEADER.session)],
    ['ping with an unknown session id', changed(HEADER.session, ABSENT)],
    ['ping that accepts only JSON', changed('Accept', 'application/json')],
    ['a batch of one ping', { ...ping, body: `[${ping.body}]` }],
  ];
  for (const [name, draft] of wrong) await talk.send(name, draft, { deliberate: name });
}

/** Drives a server through the legacy lane. It changes nothing there, and calls only the tool that the user named. */
export async function walkLegacyLane(wire: Wire, call?: ToolCall): Promise<Walk> {
  const scripts = [
    ...LEGACY_REVISIONS.map((version) => (talk: Conversation) => basics(talk, version)),
    (talk: Conversation) => features(talk, call),
    refusals,
  ];
  const walks = await Promise.all(
    scripts.map(async (script) => {
      const talk = new Conversation(wire);
      await script(talk);
      return [...talk.walk];
    }),
  );
  return new Map(walks.flat());
}

export async function discover(wire: Wire): Promise<Exchange> {
  return (await wire.send(modernRequest(1, 'server/discover', { toBase64 }))).exchange;
}

export async function greet(wire: Wire): Promise<Exchange> {
  return (await wire.send(initialize(1, NEWEST_LEGACY))).exchange;
}
