import { describeFault } from '../../lb/faults.ts';
import type { Policy, Route, Routing } from '../../lb/routing.ts';

const POLICY: Record<Policy, string> = {
  'round-robin': 'in turn',
  hash: 'by a hash of the session id',
  sticky: 'in turn, with each session kept where it was issued',
};

function requestsOf({ era, header, equals, path, method }: Route, isOnly: boolean): string {
  const conditions = [
    era && `of the ${era} era`,
    header && `with ${header}${equals === undefined ? '' : `: ${equals}`}`,
    path && `under ${path}`,
    method && `for ${method}`,
  ].filter(Boolean);
  return conditions.length > 0 ? `Requests ${conditions.join(' ')}` : `All ${isOnly ? '' : 'other '}requests`;
}

export function routingInWords({ routes, pools, faults }: Routing): string[] {
  const sentences = routes.map((route) => {
    const { servers = [], policy = 'round-robin' } = pools[route.pool] ?? {};
    return `${requestsOf(route, routes.length === 1)} go to ${servers.join(', ')}, ${POLICY[policy]}.`;
  });
  return [...sentences, ...faults.map((fault) => `The path is made to ${describeFault(fault)}.`)];
}
