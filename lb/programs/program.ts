import type { Cutovers } from '../haproxy-cutover.ts';
import type { Deployment } from '../routing.ts';
import type { Setting, Site } from '../site.ts';

/** All that the lab knows of one real balancer. Its program has the name that kinds.ts gives it. */
export interface BalancerProgram {
  /** Why its configuration cannot express the deployment. */
  obstacle(deployment: Deployment): string | undefined;
  /** The lines of its configuration. Only HAProxy is given cutovers. */
  configure(sites: readonly Site[], setting: Setting, cutovers?: Cutovers): string[];
  /** Keeps it in the foreground, as one process that writes only to the folder. */
  arguments(file: string, folder: string): string[];
  /** For a policy that not every build has: a configuration that uses it, and what `-t` says where it is missing. */
  stickyTrial?: { text: string; refusal: string; lack: string };
  /** Its Compose service, whose user has the balancer's name. `file` is generated, and mounted at `mountedAt`. */
  container: { image: string; file: string; mountedAt: string };
}
