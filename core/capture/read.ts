import { messageOf, UsageError } from '../errors.ts';
import type { Exchange, Trace } from '../exchange.ts';
import { headerValue } from '../headers.ts';
import { asObject } from '../jsonrpc.ts';
import { labReport } from '../lab-report.ts';
import type { Explanation } from '../results/explain.ts';
import { looksLikeCurl, readCurl } from './read-curl.ts';
import { readError } from './read-error.ts';
import { fromHar } from './read-har.ts';
import { readLog } from './read-log.ts';
import { Redactor } from './redact.ts';

export interface Capture {
  source: Explanation['source'];
  /** Redacted. */
  trace: Trace;
  /** How many requests were left out because they are not MCP. */
  ignored: number;
  /** The lab recorded it, so it is all of one server, whatever its URLs. */
  isOneServer?: boolean;
}

const HAR_START = /\{\s*"log"\s*:\s*\{/;
const MCP_REQUEST =
  /"method"\s*:\s*"(?:initialize"|ping"|(?:server|tools|prompts|resources|notifications|subscriptions|completion|logging|tasks)\\?\/)/;
const MCP_REPLY = /"(?:protocolVersion|supportedVersions|resultType|tools)"\s*:|^event: ?endpoint/m;
const KINDS =
  'a HAR file, curl commands with their output, JSON-RPC lines or a log that holds them, or an error message';

function isMcp({ request, reply, unseen }: Exchange): boolean {
  if (MCP_REQUEST.test(request.body) || request.headers.some(([name]) => /^mcp-/i.test(name))) return true;
  const body = reply?.body ?? '';
  if (request.method === 'GET') return /^event: ?endpoint/m.test(body);
  return (
    unseen?.includes('request-body') === true &&
    body.includes('jsonrpc') &&
    (MCP_REPLY.test(body) || body.includes('"error"'))
  );
}

/** Whatever else went to an MCP endpoint stays too, such as a preflight or a stream, but not a page of the same address. */
function mcpOnly(trace: Trace): Trace {
  const endpointOf = ({ request }: Exchange): string => request.url.split('?')[0] ?? '';
  const endpoints = new Set(trace.filter(isMcp).map(endpointOf));
  const isPage = ({ request }: Exchange): boolean =>
    request.method === 'GET' && /html/.test(headerValue(request.headers, 'Accept') ?? '');
  return trace.filter((exchange) => endpoints.has(endpointOf(exchange)) && !isPage(exchange));
}

function parseHar(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    // The parser's own message may quote the file, and so a credential.
    const position = Number(/position (\d+)/.exec(messageOf(error))?.[1] ?? json.length);
    const isCut = position >= json.length && !/Unexpected token/.test(messageOf(error));
    throw new UsageError(
      `It is a HAR file, but ${isCut ? 'it is cut short' : 'its JSON is damaged'}. Export it again.`,
    );
  }
}

function readHar(text: string, start: number): Capture {
  const har = parseHar(text.slice(start, text.lastIndexOf('}') + 1 || undefined));
  const all = fromHar(har).sort((one, other) => one.startedAt - other.startedAt);
  // The lab records only MCP endpoints, and also sends what is not MCP on purpose.
  const isOwn = asObject(asObject(asObject(har)?.log)?.creator)?.name === 'mcp-lab';
  const trace = isOwn ? all : mcpOnly(all);
  return { source: 'har', trace, ignored: all.length - trace.length, isOneServer: isOwn };
}

/** Without the quotation marks or the indent that a forum or a mail puts before every line. */
function withoutMargin(text: string): string {
  const margin = [/^> ?/gm, /^ {4}/gm].find((one) =>
    text.split('\n').every((line) => line.trim() === '' || line.search(one) === 0),
  );
  return margin ? text.replace(margin, '') : text;
}

function readText(text: string): Capture {
  const requests = looksLikeCurl(text) ? readCurl(text) : [];
  const sent = mcpOnly(requests);
  if (sent.length > 0) return { source: 'curl', trace: sent, ignored: requests.length - sent.length };
  const messages = readLog(text);
  const logged = mcpOnly(messages);
  const isLoneError = logged.every(({ request, reply }) => request.body === '' && reply?.body.includes('"error"'));
  const error = isLoneError && logged.length === messages.length ? readError(text) : undefined;
  if (error) return { source: 'error', trace: [error], ignored: 0 };
  return { source: 'log', trace: logged, ignored: requests.length + messages.length - logged.length };
}

function whyEmpty(text: string, { source, ignored }: Capture): string {
  if (ignored > 0) return `It holds ${ignored} ${ignored === 1 ? 'request' : 'requests'}, but no MCP traffic.`;
  if (source === 'har') return 'It is a HAR file with no requests in it.';
  if (/"(?:mcpServers|servers)"\s*:/.test(text)) {
    return "It is a client's configuration, not a capture. Give its server to `mcp-lab probe`, or record the client with `mcp-lab tap`.";
  }
  if (text.includes('"jsonrpc"')) return 'Its JSON-RPC is cut short or damaged: no message in it is whole.';
  if (/Message from client: method=/.test(text)) {
    return 'This host logs only the names of its messages, not their versions. Record it with `mcp-lab tap`.';
  }
  return `It holds no MCP traffic. It should be ${KINDS}. If a host logs none of these, record it with \`mcp-lab tap\`.`;
}

function withLabReport(exchange: Exchange): Exchange {
  return Object.assign(exchange, labReport(exchange.reply?.headers ?? []));
}

/** Tells from its content what a capture is, reads it and redacts it. */
export function readCapture(raw: string): Capture {
  if (raw.trim() === '') throw new UsageError(`It is empty. It should be ${KINDS}.`);
  if (raw.includes('\0'))
    throw new UsageError('It is not UTF-8 text. Unpack it if it is an archive, or save it as UTF-8.');
  const redactor = new Redactor();
  const start = raw.search(HAR_START);
  const isHar = start >= 0 && !raw.slice(0, start).includes('jsonrpc');
  const capture = isHar
    ? readHar(raw, start)
    : readText(withoutMargin(raw.replace(/\r+\n?/g, '\n').replaceAll('\u00a0', ' ')));
  if (capture.trace.length === 0) throw new UsageError(whyEmpty(raw, capture));
  // The lines around the messages may name a secret that one of them echoes.
  if (!isHar) redactor.text(raw);
  return { ...capture, trace: redactor.trace(capture.isOneServer ? capture.trace : capture.trace.map(withLabReport)) };
}
