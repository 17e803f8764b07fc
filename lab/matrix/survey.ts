import type { RunServer } from '../../core/results/run.ts';
import { BUILDS } from '../../servers/builds.ts';
import type { LabServer } from '../lab.ts';
import type { MatrixContext } from './context.ts';
import { probeServer } from './probing.ts';
import { type ServerProfile, versionsFor } from './profile.ts';

export interface Surveyed {
  summary: RunServer;
  /** The name by which known deviations refer to it. */
  subject: string;
  /** Absent where the era is neither declared nor clear from the probe. */
  profile?: ServerProfile | undefined;
}

/** What a server is: as the lab file says, else as its build declares, else as the probe finds. */
export async function survey(server: LabServer, context: MatrixContext, isJudged: boolean): Promise<Surveyed> {
  const { name, specimen } = server;
  const build = BUILDS.find((candidate) => candidate.name === server.builtin);
  const subject = build?.name ?? (BUILDS.some((other) => other.name === name) ? `your ${name}` : name);
  const sdk = server.sdk ?? (build && `${build.sdk.package} ${build.sdk.version}`);
  const lack = context.launcher.whyNot(name);
  const probed = lack ? { notRun: lack } : await probeServer(server, isJudged ? subject : undefined, context);
  const declared = server.era ?? build?.era;
  const about = { name, sdk, about: server.about ?? build?.about, specimen };
  if ('notRun' in probed) {
    context.launcher.giveUpOn(name, probed.notRun);
    return { subject, summary: { ...about, era: declared ?? 'unknown', ...probed } };
  }

  const era = declared ?? probed.summary.era;
  const summary = { ...about, era, probe: probed.summary };
  if (era === 'mixed' || era === 'unknown') return { subject, summary };
  const sessions = server.sessions ?? build?.sessions;
  const profile: ServerProfile = {
    era,
    versions: versionsFor(era, server.versions ?? build?.versions ?? probed.summary.versions),
    transport: server.transport ?? build?.transport ?? probed.transport,
    sessions: sessions ?? probed.sessions,
    features: server.features ?? build?.features ?? {},
    isProbed: sessions === undefined,
    isBuiltin: build !== undefined,
    spoilsModernLane: build?.specimen ?? false,
  };
  return { subject, summary, profile };
}
