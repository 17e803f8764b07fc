import { commandWalker } from '../../clients/command.ts';
import { sdkWalker } from '../../clients/journey.ts';
import { SDK_CLIENTS } from '../../clients/sdk/clients.ts';
import type { Walker } from '../../clients/subject.ts';
import type { RunClient } from '../../core/results/run.ts';
import type { Lab, LabClient } from '../lab.ts';
import { lackOf } from '../launch/prepare.ts';
import { type ClientProfile, versionsFor } from './profile.ts';

/** A built-in client or one of a lab file's, as the matrix sees both. */
export interface MatrixClient {
  summary: RunClient;
  profile: ClientProfile;
  /** Absent for a built-in one. */
  own?: LabClient;
  notRun?: string | undefined;
  /** It starts nothing until its first journey. */
  walker: Walker;
}

export function clientsOf(lab: Lab): MatrixClient[] {
  const isChosen = (name: string): boolean => lab.builtinClients?.includes(name) ?? true;
  const builtin = SDK_CLIENTS.filter(({ name }) => isChosen(name)).map((client): MatrixClient => {
    const { name, era, about, sdk } = client;
    return {
      summary: { name, era, about, sdk: `${sdk.package} ${sdk.version}` },
      profile: { ...client, hasKnownVersions: true },
      walker: sdkWalker(client),
    };
  });
  const own = lab.clients.map((client): MatrixClient => {
    const { name, era, about, sdk, versions, transport = 'streamable-http', features = {} } = client;
    const hasKnownVersions = versions !== undefined;
    return {
      summary: { name, era, about, sdk },
      profile: { era, versions: versionsFor(era, versions), hasKnownVersions, transport, features },
      own: client,
      notRun: lackOf(client),
      walker: commandWalker({ ...client, cwd: lab.folder }),
    };
  });
  return [...builtin, ...own];
}
