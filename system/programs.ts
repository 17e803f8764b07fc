import which from 'which';
import { CouldNotTell } from '../core/errors.ts';

const HOW_TO_GET = {
  docker: 'https://docs.docker.com/get-started/get-docker/',
  go: 'https://go.dev/dl/',
  haproxy: '`apt install haproxy` or `brew install haproxy`',
  k6: 'https://grafana.com/docs/k6/latest/set-up/install-k6/',
  nginx: 'https://nginx.org/en/download.html',
  python3: 'https://www.python.org/downloads/',
} as const;

export type Program = keyof typeof HOW_TO_GET;

export function findProgram(name: string): string | undefined {
  // Debian keeps servers in /usr/sbin, which is not on an ordinary user's PATH.
  return which.sync(name, { nothrow: true }) ?? which.sync(name, { nothrow: true, path: '/usr/sbin' }) ?? undefined;
}

export function missingProgram(name: string): string {
  const how = Object.hasOwn(HOW_TO_GET, name) ? ` To get it: ${HOW_TO_GET[name as Program]}` : '';
  return `${name} is not on the PATH.${how}`;
}

export function requireProgram(name: Program): string {
  const path = findProgram(name);
  if (path === undefined) throw new CouldNotTell(missingProgram(name));
  return path;
}
