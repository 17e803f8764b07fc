import { Recent } from './recent.ts';

const MAX_TOKENS = 20_000;

const byToken = new Recent<number>(MAX_TOKENS);
let total = 0;

export function recordExecution(token: string | undefined): void {
  total += 1;
  if (token !== undefined) byToken.keep(token, countExecutions(token) + 1);
}

export function countExecutions(token: string | undefined): number {
  return token === undefined ? total : (byToken.entries.get(token) ?? 0);
}

export function executionsStartingWith(prefix: string): Record<string, number> {
  return Object.fromEntries([...byToken.entries].filter(([token]) => token.startsWith(prefix)));
}
