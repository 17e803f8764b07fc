import type { Sighting } from '../../core/results/changes.ts';
import type { Cell, Run } from '../../core/results/run.ts';
import { cellId } from './cells.ts';

/** How each cell that ran came out, with the versions of the parts that it was made of. */
export function sightingsOf({ cells, clients, servers, deployments, provenance }: Run): Map<string, Sighting> {
  const clientSdks = new Map(clients.map(({ name, sdk }) => [name, sdk]));
  const serverSdks = new Map(servers.map(({ name, sdk }) => [name, sdk]));
  const byName = new Map(deployments.map((deployment) => [deployment.name, deployment]));
  const versionOf = (program: string): string | undefined =>
    Object.entries(provenance.versions).find(([name]) => name.toLowerCase() === program)?.[1];
  const common = { Node: versionOf('node'), 'mcp-lab': versionOf('mcp-lab'), commit: provenance.commit };

  function sighting(cell: Cell): Sighting {
    const { client, deployment, outcome, chance, version, negotiated, journeys, succeeded, features } = cell;
    const { instances = [], balancer } = byName.get(deployment) ?? {};
    const parts = [
      [`client ${client}`, clientSdks.get(client)],
      ...instances.map(({ server }) => [`server ${server}`, serverSdks.get(server)]),
      ['balancer', balancer && `${balancer} ${versionOf(balancer) ?? ''}`.trim()],
      ...Object.entries(common),
    ];
    const working = Object.keys(features).filter((feature) => features[feature] === 'works');
    const versions = Object.fromEntries(parts.filter(([, value]) => value !== undefined));
    return { outcome, chance, version, negotiated, journeys, succeeded, working, versions };
  }
  return new Map(cells.filter(({ outcome }) => outcome !== 'not-run').map((cell) => [cellId(cell), sighting(cell)]));
}
