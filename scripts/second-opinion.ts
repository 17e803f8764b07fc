// Runs the official conformance suite beside the probe, and fails on a verdict that docs/second-opinion.md omits.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { peer } from '../bench/peers.ts';
import { probe } from '../clients/probe/probe.ts';
import { TOOL } from '../core/catalogue.ts';
import { clip } from '../core/evidence.ts';
import { FIRST_MODERN, NEWEST_LEGACY } from '../core/protocol.ts';
import { loadLab } from '../lab/file/load.ts';
import type { Lab, LabDeployment } from '../lab/lab.ts';
import { openLauncher } from '../lab/launch/open.ts';
import { startChild } from '../system/child.ts';
import { packagePath } from '../system/paths.ts';

const PAGE = 'docs/second-opinion.md';
const LABS = ['lab.yaml', 'lab.cross-sdk.yaml'];
const CALL = { tool: TOOL.echo, arguments: { text: 'hello', region: 'eu-west' } };

/** The scenarios that need none of the suite's own tools, prompts or resources. */
const SCENARIOS = [
  'caching',
  'dns-rebinding-protection',
  'http-custom-header-server-validation',
  'http-header-validation',
  'ping',
  'prompts-list',
  'resources-list',
  'sep-2164-resource-not-found',
  'server-initialize',
  'server-session-lifecycle',
  'server-sse-multiple-streams',
  'server-stateless',
  'tools-list',
];
/** The checks of `server-stateless` that do call a fixture tool. */
const NEED_FIXTURES = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2575-http-server-no-independent-requests-on-stream',
  'sep-2575-server-no-log-without-loglevel',
  'sep-2575-server-sends-prompts-list-changed-on-subscription',
  'sep-2575-server-sends-tools-list-changed-on-subscription',
];

interface Check {
  id: string;
  status: string;
  errorMessage?: string;
}

async function suiteChecks(url: string, revision: string): Promise<Check[]> {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-lab-conformance-'));
  try {
    const args = [peer('conformance'), 'server', '--url', url, '--requirements', revision, '--output-dir', folder];
    const child = startChild(process.execPath, { args });
    await child.exited;
    const checks = readdirSync(folder)
      .filter((name) => SCENARIOS.some((scenario) => name.startsWith(`server-${scenario}-2`)))
      .flatMap((name): Check[] => JSON.parse(readFileSync(join(folder, name, 'checks.json'), 'utf8')));
    if (checks.length === 0) throw new Error(`The suite ran no scenario:\n${child.lastOutput()}`);
    return checks.filter(({ id }) => !NEED_FIXTURES.includes(id));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Each server that both tools can judge, and each fleet with a pool for each era. */
function targetsOf(lab: Lab, seenBuilds: Set<string>): LabDeployment[] {
  return lab.deployments.filter(({ name, group }) => {
    const { builtin, transport } = lab.servers.get(name) ?? {};
    if (group !== 'server') return name.endsWith('era-aware');
    if (builtin === undefined) return transport !== 'http-sse';
    return builtin !== 'http-sse' && !seenBuilds.has(builtin) && seenBuilds.add(builtin);
  });
}

const rows = readFileSync(packagePath(PAGE), 'utf8').split('\n');

async function compare(name: string, url: string): Promise<void> {
  const { result } = await probe({ url, headers: [], call: CALL }, {});
  const revisions = { legacy: [NEWEST_LEGACY], modern: [FIRST_MODERN], dual: [NEWEST_LEGACY, FIRST_MODERN] };
  if (result.era === 'mixed' || result.era === 'unknown') throw new Error(`The era of ${name} is ${result.era}.`);
  const checks: Check[] = [];
  for (const revision of revisions[result.era]) checks.push(...(await suiteChecks(url, revision)));
  const failed = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING');
  const faults = result.findings.filter(({ level }) => level !== 'advice');
  const passed = checks.filter(({ status }) => status === 'SUCCESS').length;
  console.log(`${name}: suite ${passed} passed, ${failed.length} not; probe ${faults.length} violations or hazards`);
  const remarks = new Map([
    ...failed.map(({ id, errorMessage }) => [id, errorMessage] as const),
    ...faults.map(({ rule, actual }) => [rule, actual] as const),
  ]);
  for (const [id, detail] of remarks) {
    if (rows.some((row) => row.includes(`\`${id}\``) && row.includes(`\`${name}\``))) continue;
    console.log(`  not explained in ${PAGE}: ${id}: ${clip(detail ?? 'a warning', 300)}`);
    process.exitCode = 1;
  }
}

const only = process.argv.slice(2);
const seenBuilds = new Set<string>();
for (const file of LABS) {
  const lab = loadLab(packagePath(file));
  const targets = targetsOf(lab, seenBuilds).filter(({ name }) => only.length === 0 || only.includes(name));
  const launcher = openLauncher(lab);
  try {
    for (const [name, entrance] of await launcher.expose(targets)) {
      if ('notRun' in entrance) throw new Error(entrance.notRun);
      await compare(name, entrance.url);
    }
  } finally {
    await launcher.close();
  }
}
