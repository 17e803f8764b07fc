import type { Entry, Header } from 'har-format';
import manifest from '../../package.json' with { type: 'json' };
import type { Exchange, HeaderLine } from '../exchange.ts';
import { headerValue } from '../headers.ts';

const CREATOR = JSON.stringify({ name: manifest.name, version: manifest.version });

/** A HAR file is the head, the entries with commas between them, and the tail. Each entry is one line. */
export const HAR_HEAD = `{"log":{"version":"1.2","creator":${CREATOR},"entries":[\n`;
export const HAR_TAIL = '\n]}}\n';

const UNKNOWN = -1;

const pairs = (lines: Iterable<HeaderLine>): Header[] => Array.from(lines, ([name, value]) => ({ name, value }));

function entryOf({ request, reply, durationMs, ...rest }: Exchange): Entry {
  const { status = 0, headers = [], body = '', ...replyRest } = reply ?? {};
  const wait = Math.min(reply?.headersAfterMs ?? durationMs, durationMs);
  const common = { httpVersion: 'HTTP/1.1', cookies: [], headersSize: UNKNOWN, bodySize: UNKNOWN };
  const postData = { mimeType: headerValue(request.headers, 'Content-Type') ?? '', text: request.body };
  return {
    startedDateTime: new Date(rest.startedAt).toISOString(),
    time: durationMs,
    request: {
      method: request.method,
      url: request.url,
      headers: pairs(request.headers),
      queryString: pairs(new URLSearchParams(/\?([^#]*)/.exec(request.url)?.[1])),
      ...(request.body !== '' && { postData }),
      ...common,
    },
    response: {
      status,
      statusText: '',
      headers: pairs(headers),
      content: {
        size: new TextEncoder().encode(body).length,
        mimeType: headerValue(headers, 'Content-Type') ?? (rest.transport === 'stdio' ? 'text/plain' : 'x-unknown'),
        text: body,
      },
      redirectURL: headerValue(headers, 'Location') ?? '',
      ...common,
    },
    cache: {},
    timings: { send: 0, wait, receive: durationMs - wait },
    // What HAR has no field for.
    _mcpLab: reply ? { ...rest, reply: replyRest } : rest,
  };
}

export function harEntry(exchange: Exchange): string {
  return JSON.stringify(entryOf(exchange));
}

/** The text of a HAR 1.2 file. Redact the trace first. read-har.ts gives the same trace back. */
export function toHar(trace: readonly Exchange[]): string {
  return HAR_HEAD + trace.map(harEntry).join(',\n') + HAR_TAIL;
}
