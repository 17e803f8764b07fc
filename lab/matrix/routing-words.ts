import type { Fault, Policy, Route, Routing } from '../../lb/routing.ts';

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

function faultInWords(fault: Fault): string {
  if (fault.fault === 'buffer-streams') return 'The path holds back each stream until it ends.';
  if (fault.fault === 'replace-errors') return "The path replaces each error's body with a page of its own.";
  if (fault.fault === 'cut-idle-streams') return `The path cuts a stream that is idle for ${fault.seconds} s.`;
  const result = fault.fault === 'rewrite' ? ` to ${fault.to}` : '';
  return `The path ${fault.fault}s ${fault.header}${result} in each ${fault.in}.`;
}

export function routingInWords({ routes, pools, faults }: Routing): string[] {
  const sentences = routes.map((route) => {
    const { servers = [], policy = 'round-robin' } = pools[route.pool] ?? {};
    return `${requestsOf(route, routes.length === 1)} go to ${servers.join(', ')}, ${POLICY[policy]}.`;
  });
  return [...sentences, ...faults.map(faultInWords)];
}
