// What the lab asks of a client under test, whether it is an SDK in this process or a command.
import type { Feature } from '../core/catalogue.ts';
import type { Lane } from '../core/protocol.ts';
import type { ToolCall } from '../core/target.ts';

export type StepName = 'connect' | 'list' | 'call' | 'close';

/** What a client can use on each lane that it has. */
export type LaneFeatures = { [Key in Lane]?: readonly Feature[] | undefined };

export type Plan =
  /** One of the lab's servers: call `echo` with the token, by which its runs are counted, then try the features. */
  | { kind: 'catalogue'; token: string; features: readonly Feature[] }
  /** A user's server: list what it offers, and call only the tool that the user named. */
  | { kind: 'user'; call?: ToolCall | undefined };

/** `error` is the client's own text. `timedOut` means that the lab stopped waiting, not that the client gave up. */
export type Attempt = { ok: true } | { ok: false; error: string; timedOut?: boolean };

export interface Journey {
  /** It connected, listed, and made the planned call. A failed close or a lost feature does not change this. */
  succeeded: boolean;
  /** The client's own text for the failure that ended the journey. */
  error?: string;
  /** The lab stopped waiting for a command that reports no steps. */
  timedOut?: boolean;
  /** The version that the client says it negotiated. */
  version?: string;
  /** The steps that were tried. A command that only sets its exit code reports none. */
  steps: Partial<Record<StepName, Attempt>>;
  /** The planned features that were tried: those that the client has on the lane it reached, once the call worked. */
  features: Partial<Record<Feature, Attempt>>;
}

/** A failed close does not count, since it loses nothing. */
export function failuresOf({ steps, features, timedOut, error = '' }: Journey): Extract<Attempt, { ok: false }>[] {
  if (timedOut) return [{ ok: false, error, timedOut }];
  return [steps.connect, steps.list, steps.call, ...Object.values(features)].filter((attempt) => attempt?.ok === false);
}

export interface WalkOptions {
  signal?: AbortSignal | undefined;
  /** For each step and each feature. */
  timeoutMs?: number | undefined;
}

export interface Walker {
  /** Journeys may overlap. It rejects only when aborted, or with CouldNotTell when the client itself cannot be run. */
  walk(url: string, plan: Plan, options?: WalkOptions): Promise<Journey>;
  close(): Promise<void>;
}
