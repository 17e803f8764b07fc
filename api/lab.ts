import { CouldNotTell, messageOf, UsageError } from '../core/errors.ts';
import { loadLab } from '../lab/file/load.ts';
import { redactorOf } from '../lab/lab.ts';
import { openLauncher } from '../lab/launch/open.ts';
import type { BalancerKind } from '../lb/kinds.ts';

export interface StartLabOptions {
  /** A lab file. The default is the built-in lab. */
  file?: string;
  /** Start only what these need. The default is every deployment. */
  deployments?: readonly string[];
  balancer?: BalancerKind;
  signal?: AbortSignal;
}

export interface RunningLab {
  /** The names of the deployments that were started. */
  deployments: string[];
  /** Where clients reach a deployment. It throws, with the reason, for one that is not running. */
  url(deployment: string): string;
  /** Ends every process and container of the lab. */
  stop(): Promise<void>;
}

function unknown(name: string, names: readonly string[]): UsageError {
  return new UsageError(`There is no deployment "${name}". There are: ${names.join(', ')}.`);
}

/** Starts a lab's servers and balancer, and resolves once they all listen. */
export async function startLab({ file, deployments, ...options }: StartLabOptions = {}): Promise<RunningLab> {
  const lab = loadLab(file);
  const declared = lab.deployments.map(({ name }) => name);
  const names = [...(deployments ?? declared)];
  for (const name of names) if (!declared.includes(name)) throw unknown(name, declared);

  const launcher = openLauncher(lab, options);
  const targets = await launcher
    .expose(lab.deployments.filter(({ name }) => names.includes(name)))
    .catch(async (error) => {
      await launcher.close();
      throw new CouldNotTell(redactorOf(lab).text(messageOf(error)));
    });
  return {
    deployments: names,
    url(name) {
      const target = targets.get(name);
      if (target === undefined) throw unknown(name, names);
      if ('notRun' in target) throw new CouldNotTell(target.notRun);
      return target.url;
    },
    stop: () => launcher.close(),
  };
}
