import type { Decoded } from '../../core/decoder.ts';
import { FIRST_MODERN, HEADER, NEWEST_LEGACY } from '../../core/protocol.ts';
import { type Draft, initialize, legacyRequest } from '../../core/requests.ts';
import type { Wire } from '../wire/wire.ts';
import { modernDraft, sendWrong, setFields, setHeader } from './asker.ts';

/** A request in words, and its position in the trace. */
export type Step = [request: string, exchange: number];

const PREFIX = 'io.modelcontextprotocol/';

/**
 * Requests that move one step at a time from the legacy lane to the modern one, so that the answer is seen to move
 * when the request does. The two sound ones have been sent already.
 */
export async function climbLadder(wire: Wire, discover: Decoded, handshake: Decoded): Promise<Step[]> {
  const sound = (): Draft => modernDraft(wire, 'server/discover');
  const misspelled = { [`${PREFIX}protocol-version`]: FIRST_MODERN, [`${PREFIX}client-capabilities`]: {} };
  const { params } = JSON.parse(initialize(0, NEWEST_LEGACY).body);
  const rungs: [string, Draft | Decoded][] = [
    [`initialize for ${handshake.version}`, handshake],
    ['discover, no version header, no _meta', legacyRequest(wire.nextId(), { version: '' }, 'server/discover')],
    ['discover, version header, no _meta', setFields(sound(), { params: {} })],
    ['discover, misspelled _meta keys', setFields(sound(), { params: { _meta: misspelled } })],
    ['discover, _meta, no version header', setHeader(sound(), HEADER.version, undefined)],
    ['discover, headers and _meta', discover],
    ['ping, headers and _meta', modernDraft(wire, 'ping')],
    ['initialize, headers and _meta', modernDraft(wire, 'initialize', { params })],
  ];
  const climbed = await Promise.all(
    rungs.map(async ([words, rung]): Promise<Step> => {
      const { index } = 'exchange' in rung ? rung : await sendWrong(wire, `is a rung of the ladder: ${words}`, rung);
      return [words, index];
    }),
  );
  return climbed.filter(([, index]) => index >= 0);
}
