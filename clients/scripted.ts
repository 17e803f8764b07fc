// A small dual-era client that does everything right, or exactly one thing wrong: the gauntlet's control.
import { decodeExchange } from '../core/decode.ts';
import type { Decoded } from '../core/decoder.ts';
import { type JsonObject, stringsIn } from '../core/jsonrpc.ts';
import { FIRST_MODERN, isRevision, META, MODERN_ERROR_CODES, NEWEST_LEGACY } from '../core/protocol.ts';
import { type Draft, initialized, legacyRequest, modernRequest, type Session } from '../core/requests.ts';
import { selectedVersion } from '../core/views.ts';
import { toBase64 } from '../system/base64.ts';

export type Mistake =
  | 'never-falls-back'
  | 'always-falls-back'
  | 'sends-own-proposal'
  | 'refuses-any-offer'
  | 'accepts-any-offer'
  | 'keeps-ended-session'
  | 'keeps-old-era';

const IDENTITY = { name: 'scripted-client', version: '1' };
const CALL = { name: 'echo', arguments: { text: 'hello' } };
const CALLS = 3;

export class ScriptedClient {
  readonly #url: string;
  readonly #mistake: Mistake | undefined;
  readonly #signal: AbortSignal;
  #id = 0;
  /** Undefined on the modern lane. */
  #session: Session | undefined;

  constructor(url: string, mistake: Mistake | undefined, signal: AbortSignal) {
    this.#url = url;
    this.#mistake = mistake;
    this.#signal = signal;
  }

  async walk(): Promise<void> {
    let isConnected = await this.#connect();
    for (let call = 0; call < CALLS && isConnected; call++) {
      const { result } = await this.#request('tools/call', CALL);
      const carriesOn = this.#mistake === (this.#session ? 'keeps-ended-session' : 'keeps-old-era');
      if (result === undefined && !carriesOn) isConnected = await (this.#session ? this.#handshake() : this.#connect());
    }
  }

  async #connect(): Promise<boolean> {
    const { result, error } = await this.#request('server/discover');
    if (stringsIn(result?.supportedVersions).includes(FIRST_MODERN)) return true;
    const isModernError = MODERN_ERROR_CODES.includes(error?.code ?? 0);
    const fallsBack = isModernError ? this.#mistake === 'always-falls-back' : this.#mistake !== 'never-falls-back';
    return fallsBack && this.#handshake();
  }

  async #handshake(): Promise<boolean> {
    const params = { protocolVersion: NEWEST_LEGACY, capabilities: {}, clientInfo: IDENTITY };
    const answer = await this.#send(legacyRequest(++this.#id, { version: '' }, 'initialize', params));
    const selected = selectedVersion(answer) ?? '';
    const isAcceptable = this.#mistake === 'refuses-any-offer' ? selected === NEWEST_LEGACY : isRevision(selected);
    if (!isAcceptable && this.#mistake !== 'accepts-any-offer') return false;
    this.#session = {
      version: this.#mistake === 'sends-own-proposal' ? NEWEST_LEGACY : selected,
      id: answer.sessionIssued,
    };
    await this.#send(initialized(this.#session));
    return true;
  }

  #request(method: string, params: JsonObject = {}): Promise<Decoded> {
    if (this.#session === undefined) {
      const _meta = { [META.clientInfo]: IDENTITY };
      return this.#send(modernRequest(++this.#id, method, { toBase64, params: { ...params, _meta } }));
    }
    return this.#send(legacyRequest(++this.#id, this.#session, method, params));
  }

  async #send(draft: Draft): Promise<Decoded> {
    const response = await fetch(this.#url, { ...draft, signal: this.#signal });
    const reply = {
      status: response.status,
      headers: [...response.headers],
      body: await response.text(),
      ending: 'complete' as const,
    };
    return decodeExchange({
      transport: 'http',
      startedAt: 0,
      durationMs: 0,
      request: { ...draft, url: this.#url },
      reply,
    });
  }
}
