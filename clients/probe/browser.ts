import type { Decoded } from '../../core/decoder.ts';
import { headerValue } from '../../core/headers.ts';
import { HEADER, NEWEST_LEGACY } from '../../core/protocol.ts';
import { type Draft, initialize } from '../../core/requests.ts';
import { FOREIGN_ORIGIN } from '../../core/rules/server/browsers.ts';
import type { Wire } from '../wire/wire.ts';
import { modernDraft, sendWrong, setHeader } from './asker.ts';

/** A page on the developer's own machine, which is the origin that servers most often allow. */
const LOCAL_ORIGIN = 'http://localhost:6274';

/** Asks as web pages would, on each lane that was served: one from a foreign origin, and one that may be welcome. */
export async function askAsBrowser(
  wire: Wire,
  discover: Decoded | undefined,
  handshake: Decoded | undefined,
): Promise<void> {
  const sent = (discover ?? handshake)?.exchange.request.headers;
  if (sent === undefined) return;
  const origin = headerValue(sent, 'Origin') ?? LOCAL_ORIGIN;
  const needed = [
    'Content-Type',
    HEADER.version,
    ...(discover ? [HEADER.method, HEADER.name] : []),
    ...(handshake?.sessionIssued === undefined ? [] : [HEADER.session]),
    ...(headerValue(sent, 'Authorization') === undefined ? [] : ['Authorization']),
  ];
  const preflight: Draft = {
    method: 'OPTIONS',
    headers: [
      ['Origin', origin],
      ['Access-Control-Request-Method', 'POST'],
      ['Access-Control-Request-Headers', needed.join(',').toLowerCase()],
    ],
    body: '',
  };
  const openings = (): Draft[] => [
    ...(discover ? [modernDraft(wire, 'server/discover')] : []),
    ...(handshake ? [initialize(wire.nextId(), handshake.version ?? NEWEST_LEGACY)] : []),
  ];
  await Promise.all([
    wire.send(preflight, { anonymous: true, deliberate: "is a browser's preflight", conversation: 'preflight' }),
    ...[FOREIGN_ORIGIN, origin].flatMap((from) =>
      openings().map((draft) =>
        sendWrong(wire, `comes from a web page (${wire.nextId()})`, setHeader(draft, 'Origin', from)),
      ),
    ),
  ]);
}
