// What a user's own tests import.
export { CouldNotTell, UsageError } from '../core/errors.ts';
export type { Explanation } from '../core/results/explain.ts';
export type { Evidence, Finding, Untested } from '../core/results/finding.ts';
export type { ProbeResult } from '../core/results/probe.ts';
export type { Run } from '../core/results/run.ts';
export { type ExplainOptions, explain } from './explain.ts';
export { type RunningLab, type StartLabOptions, startLab } from './lab.ts';
export { type ProbeOptions, probe, type StdioServer } from './probe.ts';
