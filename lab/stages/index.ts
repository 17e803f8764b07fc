import type { Stage } from './stage.ts';

/** The stages that follow the matrix, in order. Each is loaded only when it runs. */
export const STAGES: Record<string, () => Promise<Stage>> = {};
