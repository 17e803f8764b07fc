import { type Conversation, conversations, endpointOf, isRefused } from '../conversations.ts';
import type { Decoded, DecodedTrace } from '../decoder.ts';
import { asObject, stringsIn } from '../jsonrpc.ts';
import type { VersionSet } from '../results/explain.ts';
import { type Known, lastOf, provenVersions } from '../rules/client/shared.ts';
import { view } from '../views.ts';

const MOST_VERSIONS = 32;

/** The versions that a refusal says the server supports: in its data, or in the words of the legacy SDKs. */
export function versionsNamed(decoded: Decoded): string[] {
  // Plain curl output and logs show a refusal's words without its status.
  if (!isRefused(decoded) && (decoded.result || decoded.status)) return [];
  const data = asObject(decoded.error?.data);
  const listed = stringsIn(data?.supported ?? data?.supportedVersions);
  const spelt = /(?<!un)supported(?:(?: protocol)? versions?|:)(.{0,400})/i.exec(
    decoded.exchange.reply?.body ?? '',
  )?.[1];
  return listed.length > 0 ? listed : (spelt?.match(/\d{4}-\d\d-\d\d/g) ?? []);
}

const shownByServers = view((trace) => {
  const servers = new Map<string, Set<string>>();
  for (const { turns, handshake } of conversations(trace)) {
    for (const { decoded } of turns) {
      const { result, answered, version } = decoded;
      const shown = [
        ...versionsNamed(decoded),
        ...stringsIn(result?.supportedVersions),
        result && answered === 'modern' ? version : undefined,
        decoded === handshake?.decoded ? handshake.selected : undefined,
      ].filter((one) => one !== undefined);
      if (shown.length === 0) continue;
      const known = servers.get(endpointOf(decoded)) ?? new Set();
      servers.set(endpointOf(decoded), known);
      for (const one of shown) if (known.size < MOST_VERSIONS) known.add(one);
    }
  }
  return servers;
});

function setOf(
  given: readonly string[] | undefined,
  option: string,
  shown: Iterable<string>,
  source: string,
): VersionSet {
  const versions = [...(given ?? shown)].slice(0, MOST_VERSIONS).sort();
  if (given) return { versions, complete: true, source: option };
  return { versions, complete: false, source: versions.length > 0 ? source : `not shown; give ${option}` };
}

export function clientSet(trace: DecodedTrace, conversation: Conversation, { clientVersions }: Known): VersionSet {
  return setOf(clientVersions, '--client-versions', provenVersions(trace, conversation), 'it used these');
}

/** Never complete from a capture alone: each lane of a server lists only its own versions, and instances may differ. */
export function serverSet(trace: DecodedTrace, conversation: Conversation, { serverVersions }: Known): VersionSet {
  const shown = shownByServers(trace).get(endpointOf(conversation.handshake?.decoded ?? lastOf(conversation))) ?? [];
  return setOf(serverVersions, '--server-versions', shown, 'it served or listed these');
}
