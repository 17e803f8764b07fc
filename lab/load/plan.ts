import { z } from 'zod';
import { scenarioSchema } from '../../core/results/load.ts';
import type { Lab, LabDeployment } from '../lab.ts';

export const loadEntrySchema = z.strictObject({
  scenario: scenarioSchema,
  deployment: z.string().describe('A deployment, or a server alone.'),
  about: z.string().optional().describe('A sentence for the report.'),
  trips: z
    .array(z.string())
    .min(1)
    .optional()
    .describe('Makes this a faulty control: the run fails unless each of these rules does.'),
  env: z.record(z.string(), z.string()).optional().describe('Run on new replicas, started with these variables.'),
});

export type LoadEntry = z.infer<typeof loadEntrySchema>;

/** Whether it reaches a server that the lab did not start, which may be production. */
export function isRemote({ servers }: Lab, { replicas }: LabDeployment): boolean {
  return replicas.some(({ server }) => servers.get(server)?.url !== undefined);
}

/** Balancers first, since that is where load shows what a single request does not. */
export function defaultPlan({ deployments }: Lab): LoadEntry[] {
  const sound = deployments.filter(({ specimen }) => !specimen);
  const [direct, balanced] = [sound.filter((one) => one.direct), sound.filter((one) => !one.direct)];
  const on = (chosen: readonly LabDeployment[], scenario: LoadEntry['scenario']): LoadEntry[] =>
    chosen.map(({ name }) => ({ scenario, deployment: name }));
  return [
    ...on([...balanced, ...direct], 'mixed'),
    ...(['headers', 'affinity', 'handshake', 'state'] as const).flatMap((scenario) => on(balanced, scenario)),
    ...on(direct, 'headers'),
  ];
}
