import type { Rehearsal } from '../../core/results/rehearsal.ts';
import type { Stage } from '../stages/stage.ts';
import { lossFinding, toolFindings } from './advice.ts';
import { openProduction } from './production.ts';
import { rehearse } from './rehearse.ts';

const STEP_CALLS = 40;
/** One of each era, and the legacy client that sends no version header. */
const CLIENTS = ['sdk-2024-11-05', 'sdk-2025-11-25', 'sdk2-auto', 'sdk2-pinned'];

/** Only lost tools count against the run, and a staged plan that loses a client which it could have kept. */
export const rehearsalStage: Stage = async ({ lab, launcher, balancer, signal, progress }) => {
  if (lab.rehearsals.length === 0) return { section: {}, findings: [] };
  const reason = lab.rehearsals.flatMap(Object.values).map(launcher.whyNot).find(Boolean);
  if (reason) return { section: { rehearsals: { status: 'not-run', reason } }, findings: [] };
  const rehearsals: Rehearsal[] = [];
  // nginx cannot move traffic without a reload. Each rehearsal names the balancer that it ran on.
  const options = { balancer: balancer === 'haproxy' ? balancer : 'embedded', shares: true } as const;
  for (const pair of lab.rehearsals) {
    const production = await openProduction(
      { ...lab, builtinClients: lab.builtinClients ?? CLIENTS },
      pair,
      launcher,
      options,
    );
    const played = rehearse(production, { calls: STEP_CALLS, signal, progress() {} });
    rehearsals.push(await played.finally(production.board.close));
    progress(rehearsals.length, lab.rehearsals.length);
  }
  const findings = rehearsals.flatMap((rehearsal) => [
    ...rehearsal.plans.filter(({ asExpected }) => !asExpected).map((plan) => lossFinding(rehearsal, plan)),
    ...toolFindings(rehearsal),
  ]);
  return { section: { rehearsals: { status: 'ran', rehearsals } }, findings };
};
