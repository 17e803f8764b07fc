import { decodeBase64, encodeBase64 } from '../base64.ts';
import { type Exchange, type HeaderLine, LAB_HEADER, type WireReply } from '../exchange.ts';
import { parseJson } from '../jsonrpc.ts';
import { HEADER } from '../protocol.ts';
import { base64HeaderValue, base64Payload } from '../requests.ts';
import { hiddenParts } from './addresses.ts';
import { erasePatterns, type Finder, isSecretName, isSessionName } from './patterns.ts';
import { isDistinctive, isPlaceholder, percentDecoded, REDACTED, Secrets } from './secrets.ts';

/** What the user gave the lab. A `Target` is one. */
export interface Supplied {
  url?: string | undefined;
  headers?: readonly HeaderLine[] | undefined;
  /** Any other values, such as those of the variables that a lab file names. */
  secrets?: readonly string[] | undefined;
}

/** Headers that rules read and that hold no secret, whatever a user's own values happen to be. */
const PLAIN_HEADER =
  /^(?:accept(?:-\w+)?|content-\w+|host|origin|connection|keep-alive|transfer-encoding|date|vary|allow|cache-control|user-agent|access-control-.*|sec-(?:ch|fetch)-.*|mcp-protocol-version|mcp-method|x-lab-instance|:(?:authority|method|scheme|status))$/;
/** These repeat a part of the body, and are redacted as that part is. */
const MIRRORED_HEADER = /^mcp-(?:name$|param-)/;
const IDENTIFIER_HEADER = /^mcp-|-id$|^trace|^if-|^etag$/;
const URL_HEADER = /^(?:location|referer|:path)$/;
const ADDRESS_HEADER = /^(?:host|origin|access-control-allow-origin)$/;
const SCHEME = /^(?:Bearer|Basic|Digest|DPoP|Token|Negotiate|ApiKey) +/i;
const COOKIE_VALUE = /(?<=^|;)([^=;]*=)([^;]*)/g;

const looksLikeKey = (value: string): boolean => /^[\w.~+/=%-]{24,}$/.test(value) && /\d\D+\d\D+\d/.test(value);
/** A header is a likelier place for a key than a path is, so a shorter one counts there. */
const looksLikeHeaderKey = (value: string): boolean =>
  looksLikeKey(value) || (/^\w{12,}$/.test(value) && isDistinctive(value));

/** Redaction changes lengths but keeps lines, so each chunk keeps its place within its line. */
function movedChunks({ body, chunks }: WireReply, redacted: string): WireReply['chunks'] {
  let from = 0;
  let to = 0;
  const lineEnd = (text: string, start: number): number => text.indexOf('\n', start) + 1 || text.length + 1;
  let end = lineEnd(body, 0);
  return chunks?.map(({ afterMs, upTo }) => {
    for (; end <= Math.min(upTo, body.length); end = lineEnd(body, from)) [from, to] = [end, lineEnd(redacted, to)];
    const isWhole = upTo >= body.length;
    return { afterMs, upTo: isWhole ? redacted.length : Math.min(to + upTo - from, lineEnd(redacted, to) - 1) };
  });
}

/**
 * Removes credentials and gives session ids stable aliases. It learns secrets as it meets them, so use one redactor for
 * a whole run. Redacting twice changes nothing more, so a saved trace is judged as the live one was.
 */
export class Redactor {
  readonly #secrets = new Secrets();
  readonly #suppliedNames = new Set<string>();
  /** The ids and secret fields of the exchange in hand. */
  readonly #ids = new Set<string>();
  readonly #fields = new Set<string>();
  readonly #addressParts: Map<string, string>;
  #source: 'supplied' | 'seen' = 'supplied';

  readonly #finder: Finder = {
    secret: (value) => {
      this.#fields.add(value);
      if (isDistinctive(value)) this.#learn(value);
    },
    session: (id) => this.#alias(id, 'session'),
  };

  constructor(...supplied: readonly Supplied[]) {
    const values = supplied.flatMap(({ secrets = [] }) => secrets);
    this.#addressParts = new Map(supplied.flatMap(({ url = '' }) => hiddenParts(url, values)));
    for (const part of this.#addressParts.keys()) this.#learn(part);
    for (const { url, headers = [], secrets = [] } of supplied) {
      for (const secret of secrets) this.#learn(secret);
      for (const [name] of headers) this.#suppliedNames.add(name.toLowerCase());
      this.#headers(headers, true);
      if (url !== undefined) this.url(url);
    }
    this.#source = 'seen';
  }

  /** Free text, such as an error message or a child's output. */
  text(text: string): string {
    this.#forgetExchange();
    return this.#text(text);
  }

  url(url: string): string {
    this.#forgetExchange();
    return this.#url(url);
  }

  exchange(exchange: Exchange): Exchange {
    this.#forgetExchange();
    const { request, reply, failure, arrived, exit } = exchange;
    // Whatever names a secret is read before whatever may echo it.
    const url = this.#url(request.url);
    this.#learnHeaders(exchange);
    const body = this.#text(request.body);
    const redacted = { ...exchange, request: { ...request, url, headers: this.#headers(request.headers, true), body } };
    if (reply) redacted.reply = this.#reply(reply);
    if (failure) redacted.failure = { ...failure, message: this.#text(failure.message) };
    if (arrived) redacted.arrived = this.#headers(arrived, false);
    if (exit) redacted.exit = { ...exit, stderr: this.#text(exit.stderr) };
    return redacted;
  }

  /** Unlike one exchange at a time, this also erases an echo that comes before the header that gives it away. */
  trace(trace: readonly Exchange[]): Exchange[] {
    for (const exchange of trace) this.#learnHeaders(exchange);
    return trace.map((exchange) => this.exchange(exchange));
  }

  #forgetExchange(): void {
    if (this.#ids.size > 0) this.#ids.clear();
    if (this.#fields.size > 0) this.#fields.clear();
  }

  #learn(secret: string): void {
    this.#secrets.add(secret, this.#source);
  }

  #alias(id: string, kind: 'session' | 'secret'): string {
    if (!isPlaceholder(id)) this.#ids.add(id);
    return this.#secrets.alias(id, kind);
  }

  #text(text: string): string {
    return text === '' ? text : this.#secrets.erase(erasePatterns(text, this.#finder), this.#ids);
  }

  #address(text: string): string {
    if (this.#addressParts.size === 0) return text;
    return text.replace(/\[[^\]]*\]|[^/:@]+/g, (part) => this.#addressParts.get(part) ?? part);
  }

  #url(url: string): string {
    const [, base = '', query = ''] = /^([^?#]*)(.*)$/s.exec(url) ?? [];
    const path = this.#address(base)
      .replace(/(?<=\/\/)[^/]*(?=@)/, (userinfo) => {
        const decoded = percentDecoded(userinfo);
        for (const secret of [decoded, decoded.slice(decoded.indexOf(':') + 1)]) this.#learn(secret);
        return REDACTED;
      })
      // Some hosted servers put the key in the path.
      .replace(/(?<=[^/]\/)[^/]{24,}/g, (part) => (looksLikeKey(part) ? this.#alias(part, 'secret') : part));
    const values = query.replace(/(?<=[?&#])(?:([^=&#]*)=)?([^&#]+)/g, (whole, name = '', raw: string) => {
      const value = percentDecoded(raw);
      if (isPlaceholder(value) || (name === '' && !isDistinctive(value))) return whole;
      if (isSessionName(name)) return `${name}=${this.#alias(value, 'session')}`;
      if (this.#source === 'supplied' || isSecretName(name) || isDistinctive(value)) this.#learn(value);
      return name === '' ? REDACTED : `${name}=${REDACTED}`;
    });
    return path + values;
  }

  #reply(reply: WireReply): WireReply {
    const withEndpoint = reply.body.replace(/(?<=^event: ?endpoint\r?\ndata: ?)\S+/m, (url) => this.#url(url));
    const body = this.#text(withEndpoint);
    const redacted = { ...reply, headers: this.#headers(reply.headers, false), body };
    return reply.chunks && body !== reply.body ? { ...redacted, chunks: movedChunks(reply, body) ?? [] } : redacted;
  }

  #learnHeaders({ request, reply }: Exchange): void {
    for (const [name, value] of request.headers) this.#credential(name.toLowerCase(), value, true);
    for (const [name, value] of reply?.headers ?? []) this.#credential(name.toLowerCase(), value, false);
  }

  #headers(lines: readonly HeaderLine[], isRequest: boolean): HeaderLine[] {
    return lines.map((line) => {
      const [name, value] = line;
      const redacted = this.#header(name.toLowerCase(), value, isRequest);
      // Most lines hold no secret, and a long capture has a million of them.
      return redacted === value ? line : [name, redacted];
    });
  }

  #header(name: string, value: string, isRequest: boolean): string {
    if (PLAIN_HEADER.test(name)) return ADDRESS_HEADER.test(name) ? this.#address(value) : value;
    return this.#credential(name, value, isRequest) ?? this.#otherHeader(name, value);
  }

  /** What stands in for a header that is a credential or a session id; undefined for any other. */
  #credential(name: string, value: string, isRequest: boolean): string | undefined {
    if (name === HEADER.session.toLowerCase()) {
      return value
        .split(', ')
        .map((id) => this.#alias(id.trim(), 'session'))
        .join(', ');
    }
    if (MIRRORED_HEADER.test(name) || PLAIN_HEADER.test(name)) return undefined;
    if (name === 'cookie' || name === 'set-cookie') return this.#cookies(value, name === 'cookie');
    const isUnknownKey =
      isRequest && !IDENTIFIER_HEADER.test(name) && !URL_HEADER.test(name) && looksLikeHeaderKey(value);
    if (!(isSecretName(name) || isUnknownKey || (isRequest && this.#suppliedNames.has(name)))) return undefined;
    const scheme = SCHEME.exec(value.trim())?.[0] ?? '';
    const secret = value.trim().slice(scheme.length);
    this.#learn(secret);
    const login = /^basic/i.test(scheme) ? decodeBase64(secret) : undefined;
    if (login !== undefined) this.#learn(login.slice(login.indexOf(':') + 1));
    return secret === '' ? value : scheme + REDACTED;
  }

  #cookies(line: string, isRequest: boolean): string {
    if (!line.includes('=')) return REDACTED;
    return line.replace(COOKIE_VALUE, (whole, name: string, value: string, offset: number) => {
      if (!isRequest && offset > 0) return whole;
      if (isDistinctive(value) || isSecretName(name.trim().slice(0, -1))) this.#learn(value);
      return name + REDACTED;
    });
  }

  #otherHeader(name: string, value: string): string {
    if (URL_HEADER.test(name)) return this.#text(this.#url(value));
    if (name === LAB_HEADER.arrived.toLowerCase()) return this.#arrived(value);
    if (!MIRRORED_HEADER.test(name)) return this.#text(value);
    // A mirrored header has to go on matching its field in the body.
    const payload = base64Payload(value);
    const plain = (payload === undefined ? undefined : decodeBase64(payload)) ?? value;
    const quoted = JSON.stringify(plain);
    const isName = name === HEADER.name.toLowerCase();
    const field = `{"${isName ? 'name' : 'value'}":${quoted}}`;
    let redacted = String(Object.values(parseJson(this.#text(field)) ?? [REDACTED])[0]);
    // An argument is also redacted for its name, which the header does not show.
    const argument = quoted.slice(1, -1);
    if (!isName && this.#fields.has(argument)) redacted = REDACTED;
    else if (!isName && this.#ids.has(argument)) redacted = this.#alias(argument, 'session');
    if (redacted === plain) return value;
    return payload === undefined ? redacted : base64HeaderValue(redacted, encodeBase64);
  }

  #arrived(value: string): string {
    const lines = parseJson(percentDecoded(value));
    if (!Array.isArray(lines)) return this.#text(value);
    const pairs = lines.map((line): HeaderLine => [String(line?.[0]), String(line?.[1])]);
    return encodeURIComponent(JSON.stringify(this.#headers(pairs, false)));
  }
}
