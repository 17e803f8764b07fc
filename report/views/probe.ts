import { laneOfVersion } from '../../core/protocol.ts';
import type { Finding } from '../../core/results/finding.ts';
import type { ClientFit, ConfigProbeResult, ProbeResult } from '../../core/results/probe.ts';
import { groupBy } from '../../core/views.ts';
import {
  type Block,
  count,
  details,
  facts,
  findingBlocks,
  heading,
  paragraph,
  type Text,
  table,
  toned,
  untestedBlocks,
  type View,
  verdict,
} from '../blocks.ts';
import { outcomeSpan } from '../outcomes.ts';
import { censusBlocks } from './census.ts';

const ERA = {
  legacy: 'legacy only',
  dual: 'dual: both lanes are served',
  modern: 'modern only',
  mixed: 'mixed: instances of different eras answer',
  unknown: 'unknown',
} as const;

const TRANSPORT = {
  'streamable-http': 'Streamable HTTP',
  'http+sse': 'HTTP+SSE, which is deprecated; only its handshake was probed',
  stdio: 'stdio',
} as const;

const NO_CALL = `No tools/call result was judged. To check one, name a safe tool: --call 'TOOL={"json":"arguments"}'`;

function verdictBlocks({ findings, couldNotTell, passed, requests }: ProbeResult): Block[] {
  const tally = (level: Finding['level']): string[] => {
    const found = findings.filter((finding) => finding.level === level).length;
    return found === 0 ? [] : [count(found, level)];
  };
  const faults = [...tally('violation'), ...tally('hazard')].join(' and ');
  const blocks = faults === '' ? [] : [verdict('bad', `Found ${faults}.`)];
  if (couldNotTell !== undefined) return [...blocks, verdict('warn', `Could not tell. ${couldNotTell}`)];
  const held = `${count(passed.length, 'rule')} held over ${count(requests, 'request')}`;
  return faults === '' ? [verdict('good', `Nothing is wrong: ${held}.`)] : blocks;
}

function describeTools({ legacy, modern }: ProbeResult['tools'] = {}): string {
  if (legacy === undefined || modern === undefined || legacy === modern)
    return String((legacy ?? modern) || 'none listed');
  return `${legacy} on the legacy lane, ${modern} on the modern lane`;
}

function profileBlock({ era, versions, advertised, server, transport, tools }: ProbeResult): Block {
  const unproven = advertised.filter((version) => !versions.includes(version)).slice(0, 8);
  const claims = unproven.length > 0 ? [toned('muted', ` (advertised, but not proven: ${unproven.join(', ')})`)] : [];
  const isUnlisted =
    era === 'dual' && advertised.length > 0 && advertised.every((one) => laneOfVersion(one) === 'modern');
  const unlisted = toned(
    'muted',
    'server/discover lists no legacy version, so a gateway that trusts it turns legacy clients away.',
  );
  return facts([
    ['Era', ERA[era]],
    ['Versions', [versions.join(', ') || 'none proven', ...claims]],
    ...(isUnlisted ? [['Note', unlisted] as const] : []),
    ...(transport === 'http+sse' ? [] : [['Tools', describeTools(tools)] as const]),
    ['Server', `${server ? `${server.name} ${server.version}`.slice(0, 80) : 'unnamed'}, over ${TRANSPORT[transport]}`],
  ]);
}

/** Legacy revisions that fare alike share a row. */
function clientRows(clients: readonly ClientFit[]): Text[][] {
  const noteOf = ({ client, version, reason }: ClientFit): string =>
    reason ?? (version === undefined ? '' : client.endsWith(version) ? 'on its own version' : `on ${version}`);
  const groups = groupBy(clients, (fit) => `${fit.client.split(' ')[0]} ${fit.outcome} ${noteOf(fit)}`);
  return [...groups.values()].map((fits) => {
    const [first] = fits as [ClientFit];
    const isEvery = fits.length > 1 && fits.length === clients.filter(({ client }) => /^legacy/.test(client)).length;
    const names = fits
      .map(({ client }) => client)
      .join(', ')
      .replaceAll(', legacy', ',');
    return [isEvery ? 'legacy, any revision' : names, outcomeSpan(first.outcome), noteOf(first)];
  });
}

function probeBlocks(result: ProbeResult): Block[] {
  const { era, clients, census, findings, untested, ladder } = result;
  if (era === 'unknown') return [...verdictBlocks(result), ...findingBlocks(findings)];
  const rungs = ladder.map(({ request, reply, answered }) => [request, answered ?? 'cannot tell', reply]);
  return [
    ...verdictBlocks(result),
    profileBlock(result),
    table(['Client', 'Outcome', 'Detail'], clientRows(clients)),
    ...censusBlocks(census),
    ...findingBlocks(findings),
    ...untestedBlocks(untested),
    ...(untested.some(({ rule }) => rule === 'result/tool-call') ? [paragraph(toned('muted', NO_CALL))] : []),
    ...(rungs.length > 0 ? [details('Which lane answered', [table(['Request', 'Lane', 'Reply'], rungs)])] : []),
  ];
}

export function probeView(result: ProbeResult): View {
  return { title: `Probe of ${result.target}`, blocks: probeBlocks(result) };
}

export function configProbeView({ servers, findings }: ConfigProbeResult): View {
  // Accepting a finding removes it from the top of the document.
  const standing = new Set(findings);
  const blocks = servers.flatMap((server) => [
    heading(`${server.name}: ${server.target}`),
    ...probeBlocks({ ...server, findings: server.findings.filter((finding) => standing.has(finding)) }),
  ]);
  return { title: `Probe of ${count(servers.length, 'server')}`, blocks };
}
