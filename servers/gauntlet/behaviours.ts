// Awkward servers that test a client. Each is an ordinary server but for one thing.

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  body: string;
}

export interface Specimen {
  about: string;
  /** Its answer to a modern request. Without one, it serves the request. */
  toModern?: (id: unknown) => Answer;
  /** The version that it selects. By default it echoes any that it knows. */
  select?: (proposed: string) => string;
  /** What is over once it has served a tool call. */
  endsAfterCall?: 'session' | 'modern-era';
}

export const LEGACY_VERSIONS = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'];

export function json(status: number, message: object, headers: Record<string, string> = {}): Answer {
  const body = JSON.stringify({ jsonrpc: '2.0', ...message });
  return { status, headers: { 'Content-Type': 'application/json', ...headers }, body };
}

const plain = (status: number, body: string): Answer => ({ status, headers: { 'Content-Type': 'text/plain' }, body });

export const noSession = (): Answer =>
  json(400, { id: null, error: { code: -32000, message: 'A session id is required.' } });

export const SPECIMENS = {
  'legacy-200-error': {
    about: 'Answers a modern request with 200 and -32601 in a stream, as stateless TypeScript 1.x does.',
    toModern: (id) => {
      const { body } = json(200, { id, error: { code: -32601, message: 'Method not found' } });
      return {
        status: 200,
        headers: { 'Content-Type': 'text/event-stream' },
        body: `event: message\ndata: ${body}\n\n`,
      };
    },
  },
  'legacy-400-own-id': {
    about: 'Answers a modern request with 400, -32600, an id of its own and a fresh session, as Python 1.x does.',
    toModern: () => {
      const error = { code: -32600, message: 'The request has no session id.' };
      return json(400, { id: 'server-error', error }, { 'Mcp-Session-Id': crypto.randomUUID() });
    },
  },
  'legacy-400-text': {
    about: 'Answers a modern request with 400 in plain text, as Go 1.6 does.',
    toModern: () => plain(400, 'That protocol version is not supported.\n'),
  },
  'legacy-200-list': {
    about: 'Answers a modern request with a valid result that lists only legacy versions, as stateful Go 1.7 does.',
    toModern: (id) => {
      const result = { resultType: 'complete', ttlMs: 0, cacheScope: 'public', capabilities: { tools: {} } };
      return json(200, { id, result: { ...result, supportedVersions: LEGACY_VERSIONS.toReversed() } });
    },
  },
  'legacy-404-text': {
    about: 'Answers a modern request with 404 in plain text, as mark3labs does.',
    toModern: () => plain(404, 'That session id is not valid.\n'),
  },
  'legacy-400-null-id': {
    about: 'Answers a modern request with 400, -32000 and a null id, as C# and Cloudflare do.',
    toModern: noSession,
  },
  'legacy-500': {
    about: 'Answers a modern request with 500 and JSON that is not JSON-RPC, as stateless Java up to 2.0.0 does.',
    toModern: () => ({ ...json(500, {}), body: '{"message":"No handler for that request."}' }),
  },
  'legacy-422': {
    about: 'Answers a modern request with 422 and no content type, as rmcp does.',
    toModern: () => ({ status: 422, body: 'The first message must be initialize.' }),
  },
  'counter-offer': {
    about: 'Selects the revision before the one that the client proposes.',
    toModern: noSession,
    select: (proposed) => LEGACY_VERSIONS.findLast((version) => version < proposed) ?? proposed,
  },
  'unsupported-offer': {
    about: 'Selects a version that does not exist.',
    toModern: noSession,
    select: () => '1999-01-01',
  },
  'header-mismatch': {
    about: 'Answers a modern request with -32020, as behind a proxy that drops a header, and also has a legacy lane.',
    toModern: (id) => json(400, { id, error: { code: -32020, message: 'The Mcp-Method header is missing.' } }),
  },
  'future-version': {
    about: 'Answers a modern request with -32022, and lists only a later modern version.',
    toModern: (id) => {
      const data = { supported: ['2099-01-01'], requested: '2026-07-28' };
      return json(400, { id, error: { code: -32022, message: 'Unsupported protocol version', data } });
    },
  },
  'session-ends': {
    about: 'Ends each session after its first tool call, and then answers it with 404.',
    toModern: noSession,
    endsAfterCall: 'session',
  },
  'era-changes': {
    about: 'Is modern until its first tool call, and legacy from then on, as after a rollback.',
    endsAfterCall: 'modern-era',
  },
} satisfies Record<string, Specimen>;

export type BehaviourId = keyof typeof SPECIMENS;
