import type { Decoded } from '../../core/decoder.ts';
import { FIRST_MODERN, HEADER, META, MODERN_REVISIONS, NAME_SOURCE } from '../../core/protocol.ts';
import { base64HeaderValue, type Draft } from '../../core/requests.ts';
import { ABSENT } from '../../core/rules/server/modern-errors.ts';
import type { ToolCall } from '../../core/target.ts';
import { toBase64 } from '../../system/base64.ts';
import type { Wire } from '../wire/wire.ts';
import { modernAsker, modernDraft, offers, sendWrong, setFields, setHeader } from './asker.ts';
import { callTool, useOperations } from './operations.ts';

const FUTURE_VERSION = '2099-01-01';
const ABSENT_URI = `${ABSENT}://resource`;

/** Requests that a correct client would not send, each under what is wrong with it. */
type Mistakes = Record<string, Draft>;

function bodyMistakes(wire: Wire): Mistakes {
  const withMeta = (_meta: object): Draft => modernDraft(wire, 'server/discover', { params: { _meta } });
  return {
    'leaves the client capabilities out of _meta': withMeta({ [META.clientCapabilities]: undefined }),
    'has client capabilities that are not an object': withMeta({ [META.clientCapabilities]: 'none' }),
    'names a method that does not exist': modernDraft(wire, `${ABSENT}/method`),
    // With no level in it, a server that still has the method changes nothing.
    'names a removed method': modernDraft(wire, 'logging/setLevel'),
  };
}

function headerMistakes(wire: Wire, discover: Decoded): Mistakes {
  const opening = (): Draft => modernDraft(wire, 'server/discover');
  const [method, name] = offers(discover, 'resources') ? ['resources/read', ABSENT_URI] : ['prompts/get', ABSENT];
  const named = (): Draft => modernDraft(wire, method, { params: { [NAME_SOURCE.get(method) ?? '']: name } });
  return {
    [`leaves out ${HEADER.method}`]: setHeader(opening(), HEADER.method, undefined),
    [`has another method in ${HEADER.method}`]: setHeader(opening(), HEADER.method, 'prompts/list'),
    [`has spaces around ${HEADER.method}, which is legal`]: setHeader(opening(), HEADER.method, '  server/discover  '),
    'has another version in _meta than in the header': setHeader(
      modernDraft(wire, 'server/discover', { version: FUTURE_VERSION }),
      HEADER.version,
      FIRST_MODERN,
    ),
    [`leaves out ${HEADER.name}`]: setHeader(named(), HEADER.name, undefined),
    [`has another name in ${HEADER.name}`]: setHeader(named(), HEADER.name, `${name}-other`),
    [`has ${HEADER.name} in Base64, which is legal`]: setHeader(
      named(),
      HEADER.name,
      base64HeaderValue(name, toBase64),
    ),
    'has a null id': setFields(opening(), { id: null }),
    'has null for a body': { ...opening(), body: 'null' },
  };
}

/** The named tool's call again, with a mirrored parameter that disagrees with its arguments. */
function parameterMistakes(wire: Wire, called: Decoded | undefined): Mistakes {
  const request = called?.exchange.request;
  const [name] = request?.headers.find(([sent]) => sent.startsWith(HEADER.paramPrefix)) ?? [];
  if (request === undefined || name === undefined || wire.transport !== 'http') return {};
  return { [`has another value in ${name}`]: setHeader(setFields(request, { id: wire.nextId() }), name, ABSENT) };
}

export function sendMistakes(wire: Wire, mistakes: Mistakes): Promise<Decoded[]> {
  return Promise.all(Object.entries(mistakes).map(([what, draft]) => sendWrong(wire, what, draft)));
}

/** On stdio this needs a process of its own: a client names its version first, and that is when servers check it. */
export function sendFutureVersion(wire: Wire): Promise<Decoded> {
  const options = { deliberate: 'names a version that does not exist', conversation: 'future version' };
  return wire.send(modernDraft(wire, 'server/discover', { version: FUTURE_VERSION }), options);
}

/** A revision is proven by a request that names it. */
function tryLaterRevisions(wire: Wire): Promise<Decoded[]> {
  const discoverAt = (version: string): Promise<Decoded> =>
    sendWrong(
      wire,
      `names ${version}, which the server may not speak`,
      modernDraft(wire, 'server/discover', { version }),
    );
  return Promise.all(MODERN_REVISIONS.slice(1).map(discoverAt));
}

/** Questions a modern lane that has answered `server/discover`. */
export async function examineModern(wire: Wire, discover: Decoded): Promise<void> {
  const ask = modernAsker(wire);
  await Promise.all([
    useOperations(ask, discover),
    offers(discover, 'resources') && ask('resources/read', { uri: ABSENT_URI }),
    sendMistakes(wire, bodyMistakes(wire)),
    wire.transport === 'http' && tryLaterRevisions(wire),
    wire.transport === 'http' && sendFutureVersion(wire),
    wire.transport === 'http' && sendMistakes(wire, headerMistakes(wire, discover)),
  ]);
}

export async function callOnModern(wire: Wire, discover: Decoded, call: ToolCall): Promise<void> {
  await sendMistakes(wire, parameterMistakes(wire, await callTool(modernAsker(wire), discover, call)));
}
