import { setTimeout as delay } from 'node:timers/promises';
import { decodeTrace } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import type { HeaderLine } from '../../core/exchange.ts';
import { withHeader } from '../../core/headers.ts';
import { asObject } from '../../core/jsonrpc.ts';
import { HEADER, NEWEST_LEGACY } from '../../core/protocol.ts';
import { type Draft, initialize, initialized, modernRequest, openStream } from '../../core/requests.ts';
import { patienceMs } from '../../core/rules/path/streams.ts';
import { LISTEN } from '../../core/streams.ts';
import { selectedVersion } from '../../core/views.ts';
import { toBase64 } from '../../system/base64.ts';
import type { Wire } from '../wire/wire.ts';

/** Streams that open this far apart show whether a timer or a crash cut them. */
const STAGGER_MS = 500;
const FIRST_WAIT_MS = 500;
const MOST_WAIT_MS = 30_000;
const MOST_PARAMETERS = 8;

function listen(wire: Wire): Draft {
  const notifications = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
  return modernRequest(wire.nextId(), LISTEN, { toBase64, params: { notifications } });
}

/** Sends `Mcp-Name` without calling anything: the server checks the header before it looks the name up. */
function sendName(wire: Wire, discover: Decoded): Promise<Decoded> {
  const { prompts, resources } = asObject(discover.result?.capabilities) ?? {};
  const [method, params] =
    resources && !prompts
      ? ['resources/read', { uri: 'mcp-lab://absent' }]
      : ['prompts/get', { name: 'mcp-lab-absent' }];
  return wire.send(modernRequest(wire.nextId(), method, { toBase64, params }), { conversation: 'path' });
}

/** Only a server that reports what reached it can show the fate of `Mcp-Param-*` without a tool being called. */
async function sendParameters(wire: Wire, discover: Decoded): Promise<void> {
  if (discover.exchange.arrived === undefined) return;
  const list = (): Draft => modernRequest(wire.nextId(), 'tools/list', { toBase64 });
  const { exchange } = await wire.send(list(), { conversation: 'path' });
  const declared = [...(exchange.reply?.body ?? '').matchAll(/"x-mcp-header":\s*"([\w-]+)"/g)].map(([, name]) => name);
  const draft = list();
  const headers = ['Probe', ...declared]
    .slice(0, MOST_PARAMETERS)
    .reduce<HeaderLine[]>((lines, name) => withHeader(lines, HEADER.paramPrefix + name, 'probe'), draft.headers);
  await wire.send({ ...draft, headers }, { deliberate: 'carries Mcp-Param headers that mirror nothing' });
}

/** A second, longer try keeps one stall of this machine or the server from passing for buffering. */
async function awaitAcknowledgement(wire: Wire): Promise<void> {
  const wait = (timeoutMs: number): Promise<Decoded> =>
    wire.send(listen(wire), {
      fresh: true,
      conversation: 'path',
      timeoutMs,
      until: ({ received }) => received.length > 0,
    });
  const { received, exchange } = await wait(FIRST_WAIT_MS);
  if (received.length > 0 || exchange.reply?.ending === 'complete') return;
  await wait(Math.min(MOST_WAIT_MS, 1.5 * patienceMs(decodeTrace(wire.trace))));
}

async function holdStream(wire: Wire, isModern: boolean, idleMs: number): Promise<void> {
  const conversation = `idle ${wire.nextId()}`;
  const holding = { fresh: true, conversation, timeoutMs: idleMs, until: () => false };
  if (isModern) return void (await wire.send(listen(wire), holding));
  const handshake = await wire.send(initialize(wire.nextId(), NEWEST_LEGACY), { conversation });
  const version = selectedVersion(handshake);
  if (version === undefined) return;
  const session = { version, id: handshake.sessionIssued };
  await wire.send(initialized(session), { conversation });
  await wire.send(openStream(session), holding);
}

/** Draws out what the path does to headers and streams. With `idleMs`, it also leaves streams quiet for that long. */
export async function walkPath(wire: Wire, discover: Decoded, idleMs?: number): Promise<void> {
  const isModern = discover.answered === 'modern' && discover.result !== undefined;
  if (isModern) {
    await Promise.all([sendName(wire, discover), sendParameters(wire, discover), awaitAcknowledgement(wire)]);
  }
  if (idleMs === undefined) return;
  const hold = (): Promise<void> => holdStream(wire, isModern, idleMs);
  await Promise.all([hold(), delay(STAGGER_MS).then(hold)]);
}
