// What must change when one origin stands in for another: Host, Origin, redirects and the HTTP+SSE endpoint.
import { unescape as unescapeQuery } from 'node:querystring';
import { Transform } from 'node:stream';
import type { HeaderLine } from '../core/exchange.ts';
import type { Target } from '../core/target.ts';
import { toBase64 } from '../system/base64.ts';

const LOCAL_HOST = /^(127\.\d+\.\d+\.\d+|\[::1\]|([\w.-]+\.)?localhost|host\.docker\.internal)(:\d+)?$/i;
const MOST_HELD_CHARACTERS = 8192;

/** Any other Host is a web page that rebound its name, and must not borrow the target's Host or credentials. */
export function isLocalHost(host: string): boolean {
  return LOCAL_HOST.test(host);
}

/** The target's headers, and the user and password in its URL as Basic credentials. */
export function addedHeaders({ url, headers }: Pick<Target, 'url' | 'headers'>): HeaderLine[] {
  const { username, password } = new URL(url);
  if (username + password === '' || headers.some(([name]) => /^authorization$/i.test(name))) return headers;
  return [...headers, ['Authorization', `Basic ${toBase64(unescapeQuery(`${username}:${password}`))}`]];
}

/** The lines as the client would have sent them to the target itself. A foreign Origin stays foreign. */
export function addressedTo(target: URL, ownOrigin: string, headers: readonly HeaderLine[]): HeaderLine[] {
  return headers.map((line) => {
    const name = line[0].toLowerCase();
    if (name === 'host') return [line[0], target.host];
    return name === 'origin' && line[1] === ownOrigin ? [line[0], target.origin] : line;
  });
}

/** Keeps a redirect within the target's origin on this side. One that leaves it goes there without credentials. */
export function withLocalRedirect(target: URL, ownOrigin: string, headers: readonly HeaderLine[]): HeaderLine[] {
  return headers.map((line) => {
    if (line[0].toLowerCase() !== 'location' || !/^(https?:)?\/\//i.test(line[1])) return line;
    const to = URL.canParse(line[1], target.href) ? new URL(line[1], target) : undefined;
    return to?.origin === target.origin ? [line[0], ownOrigin + to.pathname + to.search] : line;
  });
}

/** An HTTP+SSE server's first event may give its endpoint as a full URL, which clients refuse from another origin. */
export function localEndpoint(target: URL, ownOrigin: string): Transform {
  let held: string | undefined = '';
  return new Transform({
    transform(chunk: Buffer, _, done) {
      if (held === undefined) return done(null, chunk);
      const text = held + chunk.toString('latin1');
      const isPast = /^data:.*[\r\n]/m.test(text) || text.length > MOST_HELD_CHARACTERS;
      const cut = isPast ? text.length : Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
      held = isPast ? undefined : text.slice(cut);
      const edited = text
        .slice(0, cut)
        .replace(/^(data: ?)(https?:\/\/[^/\s]+)/m, (all, field, origin) =>
          origin === target.origin ? field + ownOrigin : all,
        );
      done(null, Buffer.from(edited, 'latin1'));
    },
    flush: (done) => done(null, Buffer.from(held ?? '', 'latin1')),
  });
}
