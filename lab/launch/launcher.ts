import type { Target } from '../../core/target.ts';
import type { Instance } from '../../lb/routing.ts';
import type { LabClient, LabDeployment, Replica } from '../lab.ts';

/** A replica that belongs to its caller alone. Its end is never taken for a crash. */
export interface OwnInstance extends Instance {
  /** Ends it at once, as a crash would. Absent for a `url` server. */
  kill?: () => Promise<void>;
  stop(): Promise<void>;
}

/** Where clients reach a deployment, or why they cannot. */
export type Entrance = Target | { notRun: string };

export interface StartOptions {
  /** The default is what the lab file says. */
  replicas?: number;
  /** Over the server's own. */
  env?: Record<string, string>;
}

/** Starts what a lab describes, each thing when it is first asked for, and ends it all on `close`. */
export interface Launcher {
  /** Aborts when the run is interrupted, or with the name and last output of a shared instance that died. */
  signal: AbortSignal;
  /** True inside Compose, where the shared instances and the balancers are services that are already running. */
  attached: boolean;
  /** Why a server cannot be used here, such as a missing toolchain. */
  whyNot(server: string): string | undefined;
  /** Gives a server that has proved unusable a `whyNot`, so that nothing more waits on it. */
  giveUpOn(server: string, reason: string): void;
  /** Runs a client's `setup`. A server's runs when it starts. */
  prepare(client: LabClient): Promise<void>;
  instance(replica: Replica): Promise<Instance>;
  /** A server's replicas, shared by the whole run. */
  instances(server: string): Promise<Instance[]>;
  /** New replicas, as local processes or containers, for a caller that will stop or reconfigure them. */
  start(server: string, options?: StartOptions): Promise<OwnInstance[]>;
  /** Where clients reach each deployment through the run's balancer, or why they cannot. */
  expose(deployments: readonly LabDeployment[]): Promise<Map<string, Entrance>>;
  /** The version of each balancer that was used. */
  versions: Record<string, string>;
  /** Throws if a shared instance is gone, even before its exit is known. Call it before trusting a failure. */
  checkAlive(): Promise<void>;
  close(): Promise<void>;
}
