export const SCENARIOS = ['headers', 'handshake', 'affinity', 'mixed', 'state'] as const;

export const DEFAULT_VUS = 5;
export const DEFAULT_SECONDS = 5;
