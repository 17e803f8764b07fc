const LOOPBACK_HOST = /^(?:localhost|127\.[\d.]+|\[::1\])$/;
const USUAL_SEGMENT = /^(?:mcp|sse|api|v\d+|)$/;

/**
 * The parts of a URL that came from a secret, each with a stand-in. The stand-ins keep it a URL, on loopback if it was,
 * since rules read both.
 */
export function hiddenParts(url: string, secrets: readonly string[]): [part: string, standIn: string][] {
  const used = secrets.filter((secret) => url.includes(secret) && !/^\d+$/.test(secret));
  if (used.length === 0 || !URL.canParse(url)) return [];
  const { hostname, pathname } = new URL(url);
  const isHidden = (part: string): boolean =>
    used.some((secret) => secret.toLowerCase().includes(part.toLowerCase()) || part.includes(secret));
  const segments = pathname.split('/').filter((segment) => !USUAL_SEGMENT.test(segment) && isHidden(segment));
  const parts = segments.map((segment): [string, string] => [segment, 'redacted']);
  if (!isHidden(hostname)) return parts;
  return [...parts, [hostname, LOOPBACK_HOST.test(hostname) ? 'redacted.localhost' : 'redacted.invalid']];
}
