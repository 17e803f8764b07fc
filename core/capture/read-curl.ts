import type { Exchange, HeaderLine, Trace, Unseen } from '../exchange.ts';
import { headerValue, mediaType, withHeader } from '../headers.ts';
import { messagesIn } from '../jsonrpc.ts';
import { HEADER } from '../protocol.ts';
import { type CurlRequest, headerLineOf, readCurlCommand } from './curl-command.ts';
import { objectsWith } from './json-in-text.ts';
import { failureFrom } from './read-har.ts';

/** At the start of a line or after a prompt, which follows a body directly when that has no final line break. */
const COMMAND_START =
  /(?=curl)(?<=^[ \t]{0,8}|[$%#>❯➜] {1,2}|[A-Z]:\\[^\n>]{0,200}>| -- |\$\(|➜ {1,2}\S{1,40} )(?=curl(?:\.exe)? +(?:[-\\'"$]|\S*[.:/]))/im;
const REQUEST_START = /^(?=> [A-Z]+ \S+ HTTP\/)/m;
const STATUS_LINE = /^(?:< )?HTTP\/[\d.]+ (\d{3})\b.*\n?/gim;
const HEADER_LINE = /^(?:< )?(?!(?:event|data|id|retry):)[\w-]+:/;
const ELLIPSIS = /^[<> ]*[[(]?(?:\.\.\.|…|snip)/im;
/** curl's remarks and its progress meter, which share the terminal with the reply. */
const CHATTER =
  /\* (?:Connection #\d+ to host|Closing connection|[Ll]eftovers).*|^(?:\* .*|[{}] \[\d+ bytes data\]|```.*| *% Total .*| +Dload .*)\n?| {0,2}\d{1,3} +[\d.]+[kM]? +\d+ +[\d.]+[kM]? +\d+ +[\d.]+[kM]? +[\d.]+[kM]? +[\d.]+[kM]?(?: +[\d:-]{7,8}){3} +[\d.]+[kM]?\n?/gm;
const CURL_ERROR = /curl: \((\d+)\) (.*)/;
const TIMED_OUT = '28';

export const looksLikeCurl = (text: string): boolean =>
  COMMAND_START.test(text) || /^(?:< )?HTTP\/[\d.]+ \d{3}\b/im.test(text);

/** The request as `-v` prints it, which is everything but its body. */
function verboseRequest(output: string, typed: CurlRequest | undefined): CurlRequest | undefined {
  const [first, ...lines] = output.match(/^> .*/gm) ?? [];
  const [, method, path] = /^> ([A-Z]+) (\S+) HTTP\//.exec(first ?? '') ?? [];
  if (method === undefined || method === 'CONNECT') return typed;
  const headers = lines.filter((line) => line.includes(':')).map((line) => headerLineOf(line.slice(2)));
  const host = headerValue(headers, 'Host');
  const isWhole =
    host !== undefined &&
    !ELLIPSIS.test(output) &&
    (method !== 'POST' || headerValue(headers, 'Content-Length') !== undefined);
  // Lines may have been trimmed without a mark, so the command is the better witness wherever it shows them all.
  if (typed && (!isWhole || !typed.unseen.includes('request-headers'))) {
    const session = headerValue(headers, HEADER.session);
    const own =
      session === undefined ? typed.request.headers : withHeader(typed.request.headers, HEADER.session, session);
    const credentials = headers.filter(
      ([name, value]) => headerValue(own, name)?.includes('$') && !value.includes('$'),
    );
    return {
      ...typed,
      request: { ...typed.request, headers: credentials.reduce((all, line) => withHeader(all, ...line), own) },
    };
  }
  const body = typed?.request.body ?? '';
  return {
    request: { method, url: typed?.request.url ?? `http://${host ?? 'unknown'}${path}`, headers, body },
    unseen: [
      ...(isWhole ? [] : ['request-headers' as const]),
      ...(method === 'POST' && body === '' ? ['request-body' as const] : []),
    ],
  };
}

function splitHead(output: string): { status: number; headers: HeaderLine[]; rest: string } {
  // The last status is the answer: a 100, a proxy's 200 or a redirect may come before it.
  const last = [...output.matchAll(STATUS_LINE)].at(-1);
  if (last === undefined) return { status: 0, headers: [], rest: output };
  const lines = output.slice(last.index + last[0].length).split('\n');
  const length = lines.findIndex((line) => !HEADER_LINE.test(line) && !ELLIPSIS.test(line));
  const head = length < 0 ? lines : lines.slice(0, length);
  return {
    status: Number(last[1]),
    headers: head.filter((line) => HEADER_LINE.test(line)).map((line) => headerLineOf(line.replace(/^< /, ''))),
    rest: lines.slice(head.length).join('\n'),
  };
}

/** The body without whatever a person or a shell put around it. Undefined where it was cut or left out. */
function bodyIn(rest: string, isEmpty: boolean): { body: string; isStream: boolean } | undefined {
  const text = rest
    .replace(/^[<>](?: .*)?$/gm, '')
    .replace(CURL_ERROR, '')
    .trim();
  const events = text.match(/^(?:event|data|id|retry):.*(?:\n(?=\n))?/gm);
  if (events?.some((line) => line.startsWith('data:'))) {
    const isCut = events.some((line) => /^data: ?[{[]/.test(line) && messagesIn(line.slice(5)).length === 0);
    return isCut ? undefined : { body: `${events.join('\n').trimEnd()}\n\n`, isStream: true };
  }
  if (messagesIn(text).length > 0) return { body: text, isStream: false };
  const [json] = objectsWith(['jsonrpc', 'error'], text);
  if (json) return { body: text.slice(json.start, json.end), isStream: false };
  if (isEmpty) return { body: '', isStream: false };
  return text === '' || /^[{[]|^event:/.test(text) || ELLIPSIS.test(text) ? undefined : { body: text, isStream: false };
}

function exchangeOf(raw: string, typed: CurlRequest | undefined): Exchange {
  const output = raw
    .replace(CHATTER, '')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n');
  const { request, unseen: hidden } = verboseRequest(output, typed) ?? {
    request: { method: 'POST', url: '', headers: [], body: '' },
    unseen: ['request-headers', 'request-body'] as Unseen[],
  };
  const unseen: Unseen[] = [...hidden.filter((part) => part !== 'reply-headers'), 'timing'];
  const exchange: Exchange = { transport: 'http', startedAt: 0, durationMs: 0, request, unseen };
  const { status, headers, rest } = splitHead(output);
  const content = bodyIn(rest, status === 202 || status === 204 || headerValue(headers, 'Content-Length') === '0');
  const [, errorCode, problem] = CURL_ERROR.exec(output) ?? [];
  if (status === 0 && content === undefined && problem !== undefined)
    return { ...exchange, failure: failureFrom(problem) };

  const isFramed = ['Date', 'Content-Length', 'Transfer-Encoding'].some((name) => headerValue(headers, name));
  if (status === 0) unseen.push('reply-status');
  if (!isFramed || ELLIPSIS.test(output) || typed?.unseen.includes('reply-headers')) unseen.push('reply-headers');
  if (content === undefined) unseen.push('reply-body');
  if (content?.isStream && mediaType(headers) === undefined) headers.push(['Content-Type', 'text/event-stream']);
  const ending = errorCode === TIMED_OUT ? 'abandoned' : 'complete';
  return status === 0 && !content
    ? exchange
    : { ...exchange, reply: { status, headers, body: content?.body ?? '', ending } };
}

function exchangesIn(part: string, isCommand: boolean): Exchange[] {
  if (isCommand) {
    const { output, ...typed } = readCurlCommand(part);
    return [exchangeOf(output, typed)];
  }
  const outputs = part.split(REQUEST_START.test(part) ? REQUEST_START : /^(?=(?:< )?HTTP\/[\d.]+ \d{3})/im);
  return outputs.filter((output) => looksLikeCurl(output)).map((output) => exchangeOf(output, undefined));
}

/** Commands with their `-i`, `-v` or plain output, or such output alone. Their order stands in for a clock. */
export function readCurl(text: string): Trace {
  const trace = `\n${text}`.split(COMMAND_START).flatMap((part, at) => exchangesIn(part, at > 0));
  let issued: string | undefined;
  for (const [position, exchange] of trace.entries()) {
    const { request, reply } = exchange;
    exchange.startedAt = position;
    // A variable in the session header holds what the last handshake gave.
    if (issued && headerValue(request.headers, HEADER.session)?.startsWith('$')) {
      request.headers = withHeader(request.headers, HEADER.session, issued);
    }
    issued = headerValue(reply?.headers, HEADER.session) ?? issued;
  }
  return trace;
}
