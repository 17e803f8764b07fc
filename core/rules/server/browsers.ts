import type { Decoded } from '../../decoder.ts';
import { headerValue } from '../../headers.ts';
import { FIRST_MODERN, HEADER, REVISIONS, specLink } from '../../protocol.ts';
import { describeReply, inWords } from '../../replies.ts';
import { explainingNothing, judgeEach, type Rule } from '../../rule.ts';
import { handshakes, isAccepted, shows, view } from '../../views.ts';

/** No site can be under `.invalid`, so no server can have meant to trust this one in particular. */
export const FOREIGN_ORIGIN = 'https://mcp-lab.invalid';
const LOOPBACK_URL = /^https?:\/\/([^/@]*@)?(127\.[\d.]+|\[::1\]|([^/:]+\.)?localhost)(:\d+)?(\/|$)/i;
const ALLOW_ORIGIN = 'Access-Control-Allow-Origin';
const CORS = {
  level: 'hazard',
  blame: 'server',
  revisions: REVISIONS.slice(1),
  spec: 'https://fetch.spec.whatwg.org/#http-cors-protocol',
} as const;

const originOf = ({ exchange }: Decoded): string | undefined => headerValue(exchange.request.headers, 'Origin');
const replyHeader = ({ exchange }: Decoded, name: string): string | undefined =>
  headerValue(exchange.reply?.headers, name);
const namesIn = (value = ''): string[] =>
  value
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);

function covers(decoded: Decoded, listHeader: string, name: string): boolean {
  const listed = namesIn(replyHeader(decoded, listHeader));
  return listed.includes('*') || listed.includes(name.toLowerCase());
}

function allowsOrigin(decoded: Decoded): boolean {
  const allowed = replyHeader(decoded, ALLOW_ORIGIN);
  return originOf(decoded) !== undefined && (allowed === '*' || allowed === originOf(decoded));
}

const origin: Rule = {
  id: 'http/origin',
  level: 'violation',
  blame: 'server',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#security--endpoint'),
  summary: 'The server accepts a foreign Origin, so a web page can reach it through DNS rebinding.',
  expected: 'HTTP 403 for an Origin that is not trusted.',
  fix: 'Check Origin, when it is present, against a list of trusted origins.',
  judge: (trace) => {
    const verdict = judgeEach(
      trace.filter((one) => originOf(one) === FOREIGN_ORIGIN && (one.result !== undefined || one.status === 403)),
      'No request with a foreign Origin was accepted or forbidden.',
      (one) => one.result && `${one.method} with Origin: ${FOREIGN_ORIGIN} got ${describeReply(one)}`,
      'Origin',
    );
    if (verdict.status !== 'fail' || LOOPBACK_URL.test(verdict.exchanges[0]?.exchange.request.url ?? ''))
      return verdict;
    return {
      ...verdict,
      level: 'advice',
      summary: 'The server accepts any Origin. For a public one that may be meant.',
    };
  },
};

/** The origins to which the server has shown that it means to serve pages. */
const welcomeOrigins = view(
  (trace) => new Set(trace.filter((one) => isAccepted(one) && allowsOrigin(one)).map(originOf)),
);

function preflightFault(decoded: Decoded): string | undefined {
  const { request } = decoded.exchange;
  if (!isAccepted(decoded)) return `The preflight got HTTP ${decoded.status}`;
  if (!allowsOrigin(decoded)) return `The preflight's ${ALLOW_ORIGIN} does not allow the origin`;
  const refused = namesIn(headerValue(request.headers, 'Access-Control-Request-Headers')).filter(
    (name) => !covers(decoded, 'Access-Control-Allow-Headers', name),
  );
  const spelled = refused.map((name) => Object.values(HEADER).find((known) => known.toLowerCase() === name) ?? name);
  return refused.length === 0 ? undefined : `The preflight does not allow ${inWords(spelled)}`;
}

const preflight: Rule = {
  ...CORS,
  id: 'cors/preflight',
  summary: 'The server offers CORS, but its preflight stops MCP clients that run in a browser.',
  expected: 'A 2xx answer to OPTIONS, without credentials, that allows the origin and every MCP header.',
  fix: `Answer OPTIONS before authentication, and allow ${HEADER.version}, ${HEADER.session}, ${HEADER.method} and ${HEADER.name}.`,
  judge: (trace) =>
    judgeEach(
      trace.filter(
        (decoded) =>
          decoded.exchange.request.method === 'OPTIONS' &&
          decoded.status !== undefined &&
          ![301, 302, 307, 308, 429, 502, 503, 504].includes(decoded.status) &&
          shows(decoded, 'request-headers', 'reply-headers') &&
          welcomeOrigins(trace).has(originOf(decoded)),
      ),
      'The server was not seen to offer CORS.',
      preflightFault,
      'Access-Control-Allow-Headers',
    ),
};

const exposeSession: Rule = {
  ...CORS,
  id: 'cors/expose-session',
  summary: 'Clients that run in a browser cannot read the session id, so their second request fails.',
  expected: `Access-Control-Expose-Headers names ${HEADER.session}.`,
  fix: `Add Access-Control-Expose-Headers: ${HEADER.session} to the replies.`,
  judge: (trace) =>
    explainingNothing(
      judgeEach(
        handshakes(trace).filter((decoded) => decoded.sessionIssued !== undefined && allowsOrigin(decoded)),
        'The server was not seen to offer CORS with sessions.',
        (decoded) =>
          covers(decoded, 'Access-Control-Expose-Headers', HEADER.session)
            ? undefined
            : `initialize issues ${HEADER.session} without exposing it`,
        'Access-Control-Expose-Headers',
      ),
    ),
};

export const BROWSER_RULES = [preflight, exposeSession, origin];
