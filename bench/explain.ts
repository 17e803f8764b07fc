import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toHar } from '../core/capture/har.ts';
import type { Exchange, HeaderLine } from '../core/exchange.ts';
import { type Draft, initialize, initialized, legacyRequest } from '../core/requests.ts';
import type { Benchmark } from './benchmark.ts';
import { CLI, type Cost, timeNode } from './measure.ts';

const [OLD, NEW] = ['2025-06-18', '2025-11-25'];
const PER_SESSION = 10;

function answered(draft: Draft, result: object | undefined, headers: HeaderLine[] = []): Omit<Exchange, 'startedAt'> {
  const body = result ? JSON.stringify({ jsonrpc: '2.0', id: 1, result }) : '';
  const sent: HeaderLine[] = [...draft.headers, ['Authorization', 'Bearer b3nchmarkT0ken']];
  return {
    transport: 'http',
    durationMs: 1,
    request: { ...draft, headers: sent, body: draft.body.replace('mcp-lab', 'host'), url: 'http://127.0.0.1:3000/mcp' },
    reply: {
      status: result ? 200 : 202,
      headers: [['Content-Type', 'application/json'], ...headers],
      body,
      ending: 'complete',
    },
  };
}

/** Sessions with their ids and credentials still in, of which only the last has a stale version header. */
function capture(exchanges: number): Exchange[] {
  const sessions = exchanges / PER_SESSION;
  const opened = { protocolVersion: OLD, capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1' } };
  return Array.from({ length: sessions }, (_, at) => {
    const session = { version: at === sessions - 1 ? NEW : OLD, id: crypto.randomUUID() };
    const call = answered(legacyRequest(1, session, 'tools/call', { name: 'search' }), { content: [] });
    const handshake = answered(initialize(1, NEW), opened, [['Mcp-Session-Id', session.id]]);
    return [handshake, answered(initialized(session), undefined), ...Array(PER_SESSION - 2).fill(call)];
  })
    .flat()
    .map((exchange, at) => ({ ...exchange, startedAt: at * 2 }));
}

const benchmark: Benchmark = async ({ scratch }) => {
  async function cost(exchanges: number, runs: number): Promise<Cost> {
    const path = join(scratch, `${exchanges}.har`);
    writeFileSync(path, toHar(capture(exchanges)));
    const measured = await timeNode([CLI, 'explain', path], runs, { accept: [1] });
    if (!measured.stdout.includes('client/version-header-stale')) throw new Error('explain missed the planted fault.');
    return measured;
  }
  const [small, large, largest] = [await cost(10, 5), await cost(10_000, 3), await cost(100_000, 1)];
  const growth = (largest.seconds - small.seconds) / (large.seconds - small.seconds);
  return [
    { name: '10 exchanges', value: small.seconds, unit: 's', atMost: 0.3 },
    { name: '10,000 exchanges', value: large.seconds, unit: 's' },
    { name: '100,000 exchanges', value: largest.seconds, unit: 's' },
    { name: '100,000 exchanges, peak memory', value: largest.peakMiB, unit: 'MiB' },
    { name: 'time for ten times the exchanges, start-up apart', value: growth, unit: '×', atMost: 12 },
  ];
};

export default benchmark;
