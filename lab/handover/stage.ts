import { TOOL } from '../../core/catalogue.ts';
import type { Target } from '../../core/target.ts';
import type { Instance } from '../../lb/routing.ts';
import { hasCatalogue, type LabServer, redactorOf } from '../lab.ts';
import type { OwnInstance } from '../launch/launcher.ts';
import type { Stage, StageContext } from '../stages/stage.ts';
import { type Build, handoverTable } from './table.ts';

async function buildOf({ lab, launcher }: StageContext, server: LabServer): Promise<Build> {
  const call = hasCatalogue(server) ? { tool: TOOL.echo, arguments: { text: 'handover' } } : lab.call;
  const targetOf = ({ url }: Instance): Target => ({ url, headers: server.headers, call });
  const [first, second] = await launcher.instances(server.name);

  async function twin(): ReturnType<Build['twin']> {
    if (second !== undefined) return { target: targetOf(second), release: async () => {} };
    if (server.url !== undefined) return 'The lab cannot start a second instance of a server that it knows by its URL.';
    // Only the lab's own builds are known to tolerate a replica that the lab file did not ask for.
    if (server.builtin === undefined) return 'It has one replica. Give it "replicas: 2" to test it against itself.';
    const own = (await launcher.start(server.name, { replicas: 1 }))[0] as OwnInstance;
    return { target: targetOf(own), release: own.stop };
  }
  return { name: server.name, target: targetOf(first as Instance), twin };
}

export const handoverStage: Stage = async (context) => {
  const { lab, launcher, signal, progress } = context;
  const servers = [...lab.servers.values()].filter(
    ({ name, specimen }) => !specimen && launcher.whyNot(name) === undefined,
  );
  if (servers.length === 0 || (servers.length === 1 && servers[0]?.url !== undefined)) {
    return { section: { handover: { status: 'not-run', reason: 'A handover needs two instances.' } }, findings: [] };
  }
  const builds = await Promise.all(servers.map((server) => buildOf(context, server)));
  const redactor = redactorOf(lab);
  return { section: { handover: await handoverTable(builds, { redactor, signal, progress }) }, findings: [] };
};
