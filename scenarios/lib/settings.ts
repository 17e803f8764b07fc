// Everything that a scenario takes from the environment. docs/load.md describes each variable.
import type { Options, Scenario } from 'k6/options';
import { asObject, isObject, parseJson } from '../../core/jsonrpc.ts';
import { ERAS, type Era } from '../../core/protocol.ts';
import { DEFAULT_SECONDS, DEFAULT_VUS } from '../../core/scenarios.ts';
import type { ToolCall } from '../../core/target.ts';
import { METRIC } from './records.ts';

const variable = (name: string): string | undefined => __ENV[name]?.trim() || undefined;

function positive(name: string): number | undefined {
  const text = variable(name);
  if (text !== undefined && !(Number(text) > 0)) throw new Error(`${name} takes a number above 0, not "${text}".`);
  return text === undefined ? undefined : Number(text);
}

function readUrl(): string {
  const url = variable('MCP_URL') ?? '';
  if (/^https?:\/\//i.test(url)) return url;
  throw new Error('Name the endpoint, as in: -e MCP_URL=http://localhost:3000/mcp');
}

function readHeaders(): Record<string, string> {
  const headers = asObject(parseJson(variable('MCP_HEADERS') ?? '{}'));
  if (headers === undefined) throw new Error('MCP_HEADERS takes a JSON object, such as {"X-Api-Key":"…"}.');
  const token = variable('MCP_TOKEN')?.replace(/^Bearer\s+/i, '');
  return { ...(headers as Record<string, string>), ...(token && { Authorization: `Bearer ${token}` }) };
}

function readCalls(): ToolCall[] {
  return [parseJson(variable('MCP_CALL') ?? '[]')].flat().map((call) => {
    const { tool, arguments: values = {} } = asObject(call) ?? {};
    if (typeof tool === 'string' && isObject(values)) return { tool, arguments: values };
    throw new Error('MCP_CALL takes JSON such as {"tool":"search","arguments":{"query":"test"}}, or a list of them.');
  });
}

function readClients(): Era[] | undefined {
  const names = variable('MCP_CLIENTS')
    ?.toLowerCase()
    .split(/[\s,]+/);
  if (names === undefined || names.every((name) => ERAS.includes(name as Era))) return names as Era[] | undefined;
  throw new Error(`MCP_CLIENTS takes some of: ${ERAS.join(', ')}.`);
}

export const settings = {
  url: readUrl(),
  headers: readHeaders(),
  calls: readCalls(),
  clients: readClients(),
  seconds: positive('MCP_DURATION') ?? DEFAULT_SECONDS,
  vus: Math.ceil(positive('MCP_VUS') ?? DEFAULT_VUS),
  rate: variable('MCP_RATE') === 'max' ? ('max' as const) : positive('MCP_RATE'),
  journeys: positive('MCP_JOURNEYS'),
  timeoutMs: (positive('MCP_TIMEOUT') ?? 10) * 1000,
  isRecording: variable('MCP_RECORD') === '1',
};

/** How long a journey may go on after the duration has passed. Then it ends its session. */
export const OVERTIME_MS = 5000;

function pace(ratePerVu: number): Scenario {
  const { seconds, vus, journeys, rate = ratePerVu * vus } = settings;
  if (journeys !== undefined) {
    return { executor: 'shared-iterations', vus, iterations: Math.max(vus, Math.ceil(journeys)) };
  }
  // k6 must not stop a journey that still has a session to end.
  const time = { duration: `${seconds}s`, gracefulStop: `${OVERTIME_MS + 30_000 + 2 * settings.timeoutMs}ms` };
  if (rate === 'max') return { executor: 'constant-vus', vus, ...time };
  const perMinute = Math.ceil(rate * 60);
  return { executor: 'constant-arrival-rate', rate: perMinute, timeUnit: '1m', ...time, preAllocatedVUs: vus };
}

/** `ratePerVu` is the default number of journeys that start each second, for each VU. */
export function optionsFor(ratePerVu: number, more: Record<string, Scenario> = {}): Options {
  return {
    scenarios: { journeys: pace(ratePerVu), ...more },
    thresholds: { [METRIC.failed]: ['rate==0'], [METRIC.journeys]: ['count>0'] },
    // Each journey is a new client. Flat out, that would use up the machine's ports.
    noVUConnectionReuse: settings.rate !== 'max',
    maxRedirects: 0,
    // Not `url` or `name`, since a URL can hold a credential. Without `group`, the exported summary has no checks.
    systemTags: ['status', 'method', 'scenario', 'group', 'check', 'error_code', 'expected_response'],
    summaryTrendStats: ['count', 'avg', 'med', 'p(95)', 'p(99)', 'max'],
    setupTimeout: `${Math.max(60_000, settings.timeoutMs * 30)}ms`,
    userAgent: 'mcp-lab',
  };
}
