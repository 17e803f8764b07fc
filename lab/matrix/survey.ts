import type { RunServer } from '../../core/results/run.ts';
import { BUILDS } from '../../servers/builds.ts';
import type { LabServer } from '../lab.ts';
import type { MatrixContext } from './context.ts';
import { type ServerProfile, versionsFor } from './profile.ts';

export interface Surveyed {
  summary: RunServer;
  /** The name by which known deviations refer to it. */
  subject: string;
  /** Absent where the era is neither declared nor clear from the probe. */
  profile?: ServerProfile | undefined;
}

/** What a server is: as the lab file says, else as its build declares, else as the probe finds. */
export async function survey(server: LabServer, context: MatrixContext, _isJudged: boolean): Promise<Surveyed> {
  const { name, specimen } = server;
  const build = BUILDS.find((candidate) => candidate.name === server.builtin);
  const subject = build?.name ?? (BUILDS.some((other) => other.name === name) ? `your ${name}` : name);
  const sdk = server.sdk ?? (build && `${build.sdk.package} ${build.sdk.version}`);
  const notRun = context.launcher.whyNot(name);
  const era = server.era ?? build?.era ?? 'unknown';
  const summary: RunServer = { name, era, sdk, about: server.about ?? build?.about, specimen, notRun };
  if (era === 'unknown') return { subject, summary };
  const sessions = server.sessions ?? build?.sessions;
  const profile: ServerProfile = {
    era,
    versions: versionsFor(era, server.versions ?? build?.versions),
    transport: server.transport ?? build?.transport ?? 'streamable-http',
    sessions: sessions ?? true,
    features: server.features ?? build?.features ?? {},
    isProbed: sessions === undefined,
    isBuiltin: build !== undefined,
    spoilsModernLane: build?.specimen ?? false,
  };
  return { subject, summary, profile };
}
