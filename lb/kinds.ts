// Names alone, so that the command line can offer them without loading a compiler.
export const REAL_BALANCERS = ['haproxy', 'nginx'] as const;
export const BALANCERS = ['embedded', ...REAL_BALANCERS] as const;
export type RealBalancer = (typeof REAL_BALANCERS)[number];
export type BalancerKind = (typeof BALANCERS)[number];
