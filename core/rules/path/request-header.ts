import { neverHonoured } from '../../census/sessions.ts';
import type { Decoded, DecodedTrace } from '../../decoder.ts';
import { isMeant, perEndpoint, quotesOtherVersion, refusalText } from '../../endpoints.ts';
import { decodeHeaderValue, isSoundModern } from '../../flaws.ts';
import { headerValue } from '../../headers.ts';
import { asObject, stringsIn } from '../../jsonrpc.ts';
import { ERROR, FIRST_MODERN, HEADER, REVISIONS, specLink } from '../../protocol.ts';
import { describeReply } from '../../replies.ts';
import { fail, pass, type Rule, type Verdict } from '../../rule.ts';
import { groupBy, handshakes, isAccepted, selectedVersion, shows } from '../../views.ts';

const INFERRED =
  'The server does not report what reached it, so this is inferred: a server that misreads the header would look the same.';
/** With fewer, bad luck in a pool without stickiness is as likely as an altered header. */
const ENOUGH_SESSIONS = 5;

interface Alteration {
  decoded: Decoded;
  header: string;
  what: string;
}

function describeChange(sent: string | undefined, arrived: string | undefined): string {
  if (arrived === undefined) return `was dropped: "${sent}" was sent, and none arrived`;
  if (sent === undefined) return `was added: none was sent, and "${arrived}" arrived`;
  const verb = arrived.replaceAll(', ', ',') === `${sent},${sent}` ? 'doubled' : 'rewritten';
  return `was ${verb}: "${sent}" was sent, and "${arrived}" arrived`;
}

function spelled(name: string): string {
  return Object.values(HEADER).find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
}

function isReported(decoded: Decoded): boolean {
  return decoded.exchange.arrived !== undefined && shows(decoded, 'request-headers');
}

function observed(decoded: Decoded): Alteration[] {
  const { request, arrived = [] } = decoded.exchange;
  const names = groupBy([...request.headers, ...arrived], ([name]) =>
    /^mcp-/i.test(name) ? name.toLowerCase() : undefined,
  );
  return [...names].flatMap(([name, lines]) => {
    const [sent, reached] = [headerValue(request.headers, name), headerValue(arrived, name)];
    // HTTP leaves it open what becomes of an empty value, or of one outside printable ASCII.
    return sent === reached || /^$|[^ -~]/.test(sent ?? ' ')
      ? []
      : { decoded, header: spelled(lines[0]?.[0] ?? name), what: describeChange(sent, reached) };
  });
}

/** The header that a -32020 complains of, provided that the request did carry it. */
function headerBlamed(decoded: Decoded): string | undefined {
  const { headers } = decoded.exchange.request;
  const named = /mcp-(protocol-version|method|name|param-[\w-]+)/i.exec(decoded.exchange.reply?.body ?? '')?.[0];
  if (named !== undefined) return headerValue(headers, named) === undefined ? undefined : spelled(named);
  // A call may lack a mirrored parameter, which only the tool's schema would show.
  if (decoded.method === 'tools/call') return undefined;
  return headerValue(headers, HEADER.name) === undefined ? `${HEADER.version} or ${HEADER.method}` : HEADER.name;
}

/** Whether a mirrored parameter's header holds one of the call's own arguments, as a correct client's does. */
function mirrorsAnArgument({ exchange, params }: Decoded, header: string): boolean {
  const valuesIn = (value: unknown, depth: number): string[] =>
    asObject(value) && depth < 8
      ? Object.values(value as object).flatMap((inner) => valuesIn(inner, depth + 1))
      : [`${JSON.stringify(value)}`, ...stringsIn([value])];
  return valuesIn(params?.arguments, 0).includes(
    decodeHeaderValue(headerValue(exchange.request.headers, header) ?? '') ?? '',
  );
}

/** Whether the server refused a version while listing it as supported. */
function refusesOwnVersion(decoded: Decoded): boolean {
  const { versionHeader: sent, status } = decoded;
  if (sent === undefined || status !== 400) return false;
  const listed = /unsupported protocol.?version.*\bsupported versions?(.*)/i.exec(refusalText(decoded))?.[1];
  return listed?.includes(sent) === true;
}

function inferredFrom(decoded: Decoded, agreed: ReadonlySet<string | undefined>): Alteration[] {
  const what = `was sent as it should be, yet the reply was ${describeReply(decoded)}`;
  const isSound = isSoundModern(decoded);
  const isAgreed = isSound || (isMeant(decoded) && decoded.asked === 'legacy' && agreed.has(decoded.versionHeader));
  if (quotesOtherVersion(decoded) || (isAgreed && refusesOwnVersion(decoded))) {
    return [{ decoded, header: HEADER.version, what }];
  }
  const header = isSound && decoded.error?.code === ERROR.headerMismatch ? headerBlamed(decoded) : undefined;
  if (header === undefined || (/^mcp-param-/i.test(header) && !mirrorsAnArgument(decoded, header))) return [];
  return [{ decoded, header, what }];
}

function inferredFromSessions(endpoint: DecodedTrace): Alteration[] {
  const fates = neverHonoured(endpoint);
  const refusals = fates.flatMap(({ lost }) => lost).filter((refusal) => !isReported(refusal));
  // "Invalid or missing" is also what an instance says of another's session.
  const isMissed = refusals.some((refusal) => /^(?!.*valid).*(required|missing)/i.test(refusalText(refusal)));
  if (fates.length < ENOUGH_SESSIONS && !isMissed) return [];
  return refusals.map((decoded) => ({
    decoded,
    header: HEADER.session,
    what: `was sent as issued, yet no session was ever honoured: ${describeReply(decoded)}`,
  }));
}

function inferred(endpoint: DecodedTrace): Alteration[] {
  const agreed = new Set(handshakes(endpoint).map(selectedVersion));
  const refused = endpoint.filter((one) => !isReported(one) && !isAccepted(one) && one.status !== undefined);
  return [...refused.flatMap((decoded) => inferredFrom(decoded, agreed)), ...inferredFromSessions(endpoint)];
}

function failure(endpoint: DecodedTrace, alterations: readonly Alteration[], note: string): Verdict {
  const byHeader = groupBy(alterations, ({ header }) => header);
  const headers = [...byHeader.keys()];
  const suspects = headers.flatMap((header) => header.split(' or '));
  const touchesModern = suspects.includes(HEADER.version) || suspects.includes(HEADER.method);
  const altered = new Set(alterations.map(({ decoded }) => decoded));
  const isTainted = (decoded: Decoded): boolean =>
    altered.has(decoded) ||
    (byHeader.has(HEADER.session) && decoded.sessionIssued !== undefined) ||
    (isReported(decoded)
      ? observed(decoded).length > 0
      : (touchesModern && decoded.asked === 'modern') ||
        suspects.some((header) => headerValue(decoded.exchange.request.headers, header) !== undefined));
  const described = [...byHeader].slice(0, 5).map(([header, [first]]) => `${header} ${first?.what}.`);
  return fail({
    summary: `${headers.slice(0, 5).join(', ')} ${headers.length > 1 ? 'do' : 'does'} not reach the server as sent.`,
    actual: [...described, note].join(' ').trim(),
    exchanges: [...altered],
    explains: endpoint.filter(isTainted),
    field: headers[0],
  });
}

export const requestHeader: Rule = {
  id: 'path/request-header',
  level: 'violation',
  blame: 'path',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#request-metadata'),
  summary: 'An MCP header is dropped, rewritten or doubled on its way to the server.',
  expected: 'MCP-Protocol-Version, Mcp-Method, Mcp-Name, Mcp-Param-* and Mcp-Session-Id arrive once each, unchanged.',
  fix: 'Have every proxy, gateway and CDN on the way forward all Mcp-* headers untouched. Look for a header allow-list, or a rule that sets or adds one.',
  judge: perEndpoint('No reply showed what became of a request header.', (endpoint) => {
    const reported = endpoint.filter(isReported);
    const seen = reported.flatMap(observed);
    if (seen.length > 0) return failure(endpoint, seen, '');
    const guessed = inferred(endpoint);
    if (guessed.length > 0) return failure(endpoint, guessed, INFERRED);
    const needsHeaders = (one: Decoded): boolean =>
      isAccepted(one) && (one.sessionSent !== undefined || (one.answered === 'modern' && isSoundModern(one)));
    return reported.some(({ exchange }) => exchange.arrived?.length) || endpoint.some(needsHeaders) ? pass : undefined;
  }),
};
