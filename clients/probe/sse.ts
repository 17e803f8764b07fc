import type { Decoded } from '../../core/decoder.ts';
import { isResponse } from '../../core/jsonrpc.ts';
import { LEGACY_REVISIONS } from '../../core/protocol.ts';
import { initialize, openStream } from '../../core/requests.ts';
import type { Wire } from '../wire/wire.ts';

/** Opens an HTTP+SSE stream and, if it names an address on the same origin, shakes hands through that. */
async function shakeHands(wire: Wire, version: string): Promise<Decoded> {
  const conversation = `http+sse ${version}`;
  let posting: Promise<unknown> | undefined;
  const until = ({ sseEndpoint, received, exchange }: Decoded): boolean => {
    if (sseEndpoint === undefined) return received.length > 0;
    const { url } = exchange.request;
    const address = URL.canParse(sseEndpoint, url) ? new URL(sseEndpoint, url) : undefined;
    if (address?.origin !== new URL(url).origin) return true;
    // An abort also rejects the stream's own request, which is awaited below.
    posting ??= wire.send(initialize(wire.nextId(), version), { url: address.href, conversation }).catch(() => {});
    return received.some(isResponse);
  };
  const stream = await wire.send(openStream(), { conversation, until });
  await posting;
  return stream;
}

/** Whether the URL serves the HTTP+SSE transport. One stream at a time, since many such servers hold only one. */
export async function tryHttpSse(wire: Wire): Promise<boolean> {
  for (const version of LEGACY_REVISIONS) {
    const { sseEndpoint, received } = await shakeHands(wire, version);
    if (sseEndpoint === undefined) return version !== LEGACY_REVISIONS[0];
    if (!received.some(isResponse)) break;
  }
  return true;
}
