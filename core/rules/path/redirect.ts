import type { Decoded } from '../../decoder.ts';
import { headerValue } from '../../headers.ts';
import { FIRST_MODERN, REVISIONS, specLink } from '../../protocol.ts';
import { fail, pass, type Rule, untested } from '../../rule.ts';

const REDIRECTS: readonly unknown[] = [301, 302, 303, 307, 308];

/** What following the redirect costs a client, if anything more than a round trip. */
function harmOf({ status, exchange }: Decoded, location: string): string | undefined {
  if (status !== 307 && status !== 308) return 'Clients follow it with a GET, which loses the message.';
  if (!URL.canParse(location, exchange.request.url)) return 'Clients cannot follow it.';
  const [from, to] = [new URL(exchange.request.url), new URL(location, exchange.request.url)];
  if (from.protocol === 'https:' && to.protocol !== 'https:')
    return 'It leaves TLS, and clients drop their credentials.';
  return from.origin === to.origin ? undefined : 'It leads to another origin, so clients drop their credentials.';
}

export const redirect: Rule = {
  id: 'path/redirect',
  level: 'hazard',
  blame: 'path',
  revisions: REVISIONS,
  spec: specLink(FIRST_MODERN, 'basic/transports/streamable-http#sending-messages'),
  summary: 'The endpoint redirects.',
  expected: 'The URL that clients are given answers by itself.',
  fix: 'Serve this URL directly, or give clients the final one. Behind a proxy that ends TLS, have the server trust X-Forwarded-Proto.',
  judge(trace) {
    const answered = trace.filter(({ method, status }) => method !== undefined && status !== undefined);
    if (answered.length === 0) return untested('No HTTP request was answered.');
    const redirects = answered
      .filter(({ status }) => REDIRECTS.includes(status))
      .map((decoded) => {
        const location = headerValue(decoded.exchange.reply?.headers, 'Location') ?? '';
        return { decoded, location, harm: harmOf(decoded, location) };
      });
    const worst = redirects.find(({ harm }) => harm !== undefined) ?? redirects[0];
    if (worst === undefined) return pass;
    const harm = worst.harm ?? 'Each request costs a second round trip, and a client that follows no redirects fails.';
    return fail({
      actual: `${worst.decoded.status} to ${worst.location || 'no location'}. ${harm} The wire cannot show whether the server or the path sent it.`,
      exchanges: [worst.decoded],
      explains: trace.filter(({ status }) => REDIRECTS.includes(status)),
      level: worst.harm === undefined ? 'advice' : 'hazard',
      field: 'Location',
    });
  },
};
