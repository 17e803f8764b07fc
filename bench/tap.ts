import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { modernRequest } from '../core/requests.ts';
import { toBase64 } from '../system/base64.ts';
import { startChild } from '../system/child.ts';
import { freePort, LOOPBACK, listen, untilListening } from '../system/ports.ts';
import type { Benchmark } from './benchmark.ts';
import { CLI, median, residentMiB } from './measure.ts';

const EXCHANGES = 100_000;
const ROUND = 1000;
const DIRECT_PER_ROUND = 100;
const REQUEST = modernRequest(1, 'tools/list', { toBase64 });
const REPLY = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  result: { resultType: 'complete', ttlMs: 0, cacheScope: 'private', tools: [] },
});

async function timeRequests(port: number, agent: Agent, times: number): Promise<number[]> {
  const options = {
    host: LOOPBACK,
    port,
    path: '/mcp',
    method: 'POST',
    agent,
    headers: Object.fromEntries(REQUEST.headers),
  };
  const durations: number[] = [];
  while (durations.length < times) {
    const since = performance.now();
    const [reply] = await once(request(options).end(REQUEST.body), 'response');
    if ((await text(reply)) !== REPLY) throw new Error('A reply came back changed.');
    durations.push(performance.now() - since);
  }
  return durations;
}

/** One request at a time to a stub, straight and through `mcp-lab tap` in turn, while the tap prints, saves and judges. */
const benchmark: Benchmark = async ({ scratch, signal }) => {
  const stub = createServer((incoming, outgoing) => {
    incoming.resume().on('end', () => outgoing.setHeader('Content-Type', 'application/json').end(REPLY));
  });
  const [stubPort, tapPort] = [await listen(stub), await freePort()];
  const args = [
    CLI,
    'tap',
    `http://${LOOPBACK}:${stubPort}/mcp`,
    '--port',
    String(tapPort),
    '--out',
    join(scratch, 'tap.har'),
  ];
  const tap = startChild(process.execPath, { args });
  const agent = new Agent({ keepAlive: true });
  const direct: number[] = [];
  const tapped: number[] = [];
  const memory: number[] = [];
  try {
    await untilListening('The tap', tap, tapPort, { signal });
    while (tapped.length < EXCHANGES) {
      signal.throwIfAborted();
      direct.push(...(await timeRequests(stubPort, agent, DIRECT_PER_ROUND)));
      tapped.push(...(await timeRequests(tapPort, agent, ROUND)));
      memory.push(residentMiB(tap.process.pid ?? 0));
    }
  } finally {
    agent.destroy();
    await tap.stop();
    stub.close();
  }
  if (!tap.lastOutput().includes('100,000 exchanges'))
    throw new Error(`The tap did not record them all:\n${tap.lastOutput()}`);
  const fifth = memory.length / 5;
  const [early, late] = [median(memory.slice(fifth, 2 * fifth)), median(memory.slice(-fifth))];
  const slowest = tapped.toSorted((one, other) => one - other)[Math.floor(tapped.length * 0.99)] ?? 0;
  return [
    { name: 'straight to the stub, median', value: median(direct), unit: 'ms' },
    { name: 'added by the tap, median', value: median(tapped) - median(direct), unit: 'ms', atMost: 1 },
    { name: 'through the tap, 99th percentile', value: slowest, unit: 'ms' },
    { name: 'memory over exchanges 20,000 to 40,000', value: early, unit: 'MiB' },
    { name: 'memory over exchanges 80,000 to 100,000, against that', value: late / early, unit: '×', atMost: 1.15 },
  ];
};

export default benchmark;
