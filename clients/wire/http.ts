import { setMaxListeners } from 'node:events';
import { Agent as PlainAgent } from 'node:http';
import { Agent as SecureAgent } from 'node:https';
import { urlToHttpOptions } from 'node:url';
import { decodeExchange } from '../../core/decode.ts';
import type { Decoded } from '../../core/decoder.ts';
import type { Exchange, HeaderLine, Trace } from '../../core/exchange.ts';
import { headerValue } from '../../core/headers.ts';
import { HEADER } from '../../core/protocol.ts';
import type { Draft } from '../../core/requests.ts';
import type { Target } from '../../core/target.ts';
import { toBase64 } from '../../system/base64.ts';
import { type Attempt, attempt } from './http-exchange.ts';
import { Limits } from './limits.ts';
import { KnownLists } from './repeats.ts';
import { resume } from './resume.ts';
import { SessionLedger } from './sessions.ts';
import { Throttle } from './throttle.ts';
import { DEFAULT_TIMEOUT_MS, type SendOptions, type Wire, type WireOptions } from './wire.ts';

const DEFAULT_MOST_REQUESTS = 1000;
const MOST_REDIRECTS = 5;
const MOST_RATE_LIMIT_RETRIES = 3;
/** After an abort, how long a handshake may take to reveal the session that must then be ended. */
const ABORT_GRACE_MS = 2000;
const REDIRECTS = [301, 302, 303, 307, 308];
/** The script decides these, and their absence may be the point of a request. */
const SCRIPTED_HEADERS = [HEADER.version, HEADER.method, HEADER.name, HEADER.session, 'Content-Length'];

function withDefaults(headers: readonly HeaderLine[], defaults: readonly HeaderLine[]): HeaderLine[] {
  return [...headers, ...defaults.filter(([name]) => headerValue(headers, name) === undefined)];
}

/** Where a reply redirects to, if that is on the same origin. Credentials never follow to another. */
function redirectOf({ request, reply }: Exchange): string | undefined {
  const location = headerValue(reply?.headers, 'Location');
  if (!REDIRECTS.includes(reply?.status ?? 0) || !location || !URL.canParse(location, request.url)) return undefined;
  const next = new URL(location, request.url);
  return next.origin === new URL(request.url).origin ? next.href : undefined;
}

class HttpWire implements Wire {
  readonly transport = 'http';
  readonly trace: Trace = [];
  readonly #url: URL;
  readonly #headers: HeaderLine[];
  readonly #agent: PlainAgent;
  readonly #timeoutMs: number;
  readonly #signal: AbortSignal;
  readonly #limits: Limits;
  readonly #throttle: Throttle;
  readonly #lists = new KnownLists();
  readonly #ledger = new SessionLedger();
  readonly #moved = new Map<string, string>();
  readonly #inFlight = new Map<Attempt, Exchange>();
  readonly #sends = new Set<Promise<Decoded>>();
  #lastId = 0;
  #isClosing = false;

  constructor(target: Target, { timeoutMs = DEFAULT_TIMEOUT_MS, mostRequests, backsOff = false, signal }: WireOptions) {
    this.#url = new URL(target.url);
    const { auth } = urlToHttpOptions(this.#url);
    Object.assign(this.#url, { username: '', password: '' });
    const own = target.headers.filter((line) => SCRIPTED_HEADERS.every((name) => !headerValue([line], name)));
    this.#headers = withDefaults(own, auth ? [['Authorization', `Basic ${toBase64(auth)}`]] : []);
    this.#agent = new (this.#url.protocol === 'https:' ? SecureAgent : PlainAgent)({ keepAlive: true });
    this.#timeoutMs = timeoutMs;
    this.#limits = new Limits(mostRequests ?? DEFAULT_MOST_REQUESTS, timeoutMs);
    this.#throttle = new Throttle(backsOff);
    // Every request that waits listens to it.
    this.#signal = AbortSignal.any(signal ? [signal] : []);
    setMaxListeners(0, this.#signal);
    this.#signal.addEventListener('abort', this.#hangUp);
  }

  get stopped(): string | undefined {
    return this.#limits.stopped;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  async send(draft: Draft, options: SendOptions = {}): Promise<Decoded> {
    const sending = this.#ask(draft, options);
    this.#sends.add(sending);
    const decoded = await sending.finally(() => this.#sends.delete(sending));
    this.#signal.throwIfAborted();
    return decoded;
  }

  async close(): Promise<void> {
    this.#signal.removeEventListener('abort', this.#hangUp);
    this.#hangUp();
    await Promise.allSettled(this.#sends);
    await this.#ledger.endAll(async (draft, options) => {
      const { decoded } = await this.#throttle.run(async () => {
        await this.#limits.pause(this.#signal);
        return this.#exchange(this.#prepare(draft, options), options);
      });
      return decoded;
    });
    this.#agent.destroy();
  }

  readonly #hangUp = (): void => {
    this.#isClosing = true;
    for (const [{ hangUp }, { reply }] of this.#inFlight) {
      if (reply) hangUp();
      else setTimeout(hangUp, ABORT_GRACE_MS).unref();
    }
  };

  #prepare(draft: Draft, { url = this.#url.href, anonymous, deliberate, conversation }: SendOptions): Exchange {
    const isTrusted = !anonymous && new URL(url).origin === this.#url.origin;
    const headers = withDefaults(withDefaults(draft.headers, isTrusted ? this.#headers : []), [
      ['User-Agent', 'mcp-lab'],
    ]);
    return {
      transport: 'http',
      startedAt: Date.now(),
      durationMs: 0,
      request: { ...draft, url: this.#moved.get(url) ?? url, headers },
      ...(deliberate !== undefined && { deliberate }),
      ...(conversation !== undefined && { conversation }),
    };
  }

  async #ask(draft: Draft, options: SendOptions): Promise<Decoded> {
    const first = await this.#follow(draft, options);
    const poll = (get: Draft, more: SendOptions): Promise<Decoded> => this.#follow(get, { ...options, ...more });
    const decoded = await resume(first, poll, options.timeoutMs ?? this.#timeoutMs, this.#signal);
    if (decoded !== first) this.#ledger.note(decoded);
    return decoded;
  }

  /** Sends a request through any redirects, rate limits and shed load, recording each hop. */
  async #follow(draft: Draft, options: SendOptions): Promise<Decoded> {
    const asked = options.url ?? this.#url.href;
    for (let redirects = 0, retries = 0; ;) {
      const { decoded, isShed } = await this.#throttle.run(() => this.#ifAdmitted(draft, options));
      const next = redirectOf(decoded.exchange);
      if (next !== undefined && ++redirects <= MOST_REDIRECTS) this.#moved.set(asked, next);
      else if (decoded.status !== 429 && !isShed) return decoded;
      else if (!isShed && ++retries > MOST_RATE_LIMIT_RETRIES) this.#limits.giveUpOnRateLimit();
      if (this.stopped !== undefined) return decoded;
    }
  }

  async #ifAdmitted(draft: Draft, options: SendOptions): Promise<Decoded> {
    await this.#limits.pause(this.#signal);
    const exchange = this.#prepare(draft, options);
    if (!this.#isClosing && !this.#signal.aborted && this.#limits.admit()) return this.#exchange(exchange, options);
    return decodeExchange({ ...exchange, failure: { kind: 'abandoned', message: this.stopped ?? 'Not sent.' } }, -1);
  }

  async #exchange(exchange: Exchange, options: SendOptions): Promise<Decoded> {
    const { fresh, until, timeoutMs = this.#timeoutMs, repeatsList } = options;
    const index = this.trace.push(exchange) - 1;
    const isEnough = until ?? (({ response }: Decoded) => response !== undefined);
    const hasEnough = (): boolean => isEnough(decodeExchange(exchange, index));
    const canShare = !fresh && exchange.request.url.startsWith(this.#url.protocol);
    for (let agent: PlainAgent | false = canShare && this.#agent; ; agent = false) {
      const one = attempt(exchange, { agent, timeoutMs, hasEnough });
      this.#inFlight.set(one, exchange);
      await one.done;
      this.#inFlight.delete(one);
      if (!one.metStaleConnection()) break;
      delete exchange.failure;
    }
    if (repeatsList) this.#lists.shorten(exchange);
    this.#limits.observe(exchange);
    const decoded = decodeExchange(exchange, index);
    this.#ledger.note(decoded);
    return decoded;
  }
}

/** The scripted client over HTTP or HTTPS. Call `close` in a `finally`. */
export function openHttpWire(target: Target, options: WireOptions = {}): Wire {
  return new HttpWire(target, options);
}
