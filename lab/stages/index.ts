import type { Stage } from './stage.ts';

/** The stages that follow the matrix, in order. Each is loaded only when it runs. */
export const STAGES: Record<string, () => Promise<Stage>> = {
  gauntlet: async () => (await import('../gauntlet/stage.ts')).gauntletStage,

  handover: async () => (await import('../handover/stage.ts')).handoverStage,
  rehearsals: async () => (await import('../rehearsal/stage.ts')).rehearsalStage,
  load: async () => (await import('../load/stage.ts')).loadStage,
};
