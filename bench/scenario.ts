// What checking every reply costs: the `mixed` scenario against a k6 script that sends the same requests and reads nothing.
import { NEWEST_LEGACY } from '../core/protocol.ts';
import { type Draft, endSession, initialize, initialized, legacyRequest, modernRequest } from '../core/requests.ts';
import { loadLab } from '../lab/file/load.ts';
import { openLauncher } from '../lab/launch/open.ts';
import { figuresOf } from '../lab/load/figures.ts';
import { runK6 } from '../lab/load/k6.ts';
import { toBase64 } from '../system/base64.ts';
import type { Benchmark, Figure } from './benchmark.ts';
import { k6Rate, median } from './measure.ts';

const SECONDS = 3;
const ROUNDS = 3;
const CALL = { tool: 'echo', arguments: { text: 'load' } };

function bareScript(url: string, vus: number): string {
  const params = { name: CALL.tool, arguments: CALL.arguments };
  const session = { version: NEWEST_LEGACY };
  const ids = [4, 5, 6];
  const legacy = [
    initialize(2, NEWEST_LEGACY),
    initialized(session),
    legacyRequest(3, session, 'tools/list'),
    ...ids.map((id) => legacyRequest(id, session, 'tools/call', params)),
    endSession(session),
  ];
  const modern = [
    modernRequest(1, 'server/discover', { toBase64 }),
    modernRequest(3, 'tools/list', { toBase64 }),
    ...ids.map((id) => modernRequest(id, 'tools/call', { toBase64, params })),
  ];
  const built = (drafts: Draft[]): object[] =>
    drafts.map(({ method, body, headers }) => ({ method, body, params: { headers: Object.fromEntries(headers) } }));
  return `import exec from 'k6/execution';
import http from 'k6/http';
export const options = { vus: ${vus}, duration: '${SECONDS}s', thresholds: { http_req_failed: ['rate==0'] } };
const journeys = ${JSON.stringify([legacy, modern, modern].map(built))};
export default function () {
  let session;
  for (const { method, body, params } of journeys[exec.scenario.iterationInTest % 3]) {
    if (session) params.headers['Mcp-Session-Id'] = session;
    const { headers } = http.request(method, ${JSON.stringify(url)}, body, params);
    session ??= headers['Mcp-Session-Id'];
  }
}`;
}

async function scenarioRate(url: string, vus: number, signal: AbortSignal): Promise<number> {
  const target = { url, headers: [], call: CALL };
  const clients = ['legacy', 'dual', 'modern'] as const;
  const run = await runK6({ scenario: 'mixed', target, clients, vus, seconds: SECONDS, rate: 'max', signal });
  const { failed } = figuresOf(run, { isFlatOut: true, vus });
  if (failed.count > 0 || failed.of === 0) throw new Error(`${failed.count} of ${failed.of} requests failed.`);
  return run.metrics.http_reqs?.rate ?? 0;
}

const scenario: Benchmark = async ({ scratch, signal }) => {
  const launcher = openLauncher(loadLab(), { signal });
  try {
    const url = (await launcher.instances('dual-sessions'))[0]?.url ?? '';
    await k6Rate(bareScript(url, 10), scratch);
    const figures: Figure[] = [];
    for (const vus of [10, 100]) {
      const rates = { bare: [] as number[], mixed: [] as number[] };
      for (let round = 0; round < ROUNDS; round++) {
        rates.bare.push(await k6Rate(bareScript(url, vus), scratch));
        rates.mixed.push(await scenarioRate(url, vus, signal));
      }
      const [bare, mixed] = [median(rates.bare), median(rates.mixed)];
      figures.push(
        { name: `A bare k6 script, ${vus} VUs`, value: bare, unit: 'requests/s' },
        { name: `The mixed scenario, ${vus} VUs`, value: mixed, unit: 'requests/s' },
        {
          name: `The scenario's share of the bare rate, ${vus} VUs`,
          value: (100 * mixed) / bare,
          unit: '%',
          atLeast: 80,
        },
      );
    }
    return figures;
  } finally {
    await launcher.close();
  }
};

export default scenario;
