// The whole probe, census included, beside the official conformance suite's two requirement sets, on one server.
import { connect, createServer, type Socket } from 'node:net';
import { DEFAULT_SAMPLES } from '../core/census/census.ts';
import { FIRST_MODERN, NEWEST_LEGACY } from '../core/protocol.ts';
import type { ProbeResult } from '../core/results/probe.ts';
import { startChild } from '../system/child.ts';
import { packagePath } from '../system/paths.ts';
import { freePort, LOOPBACK, listen, untilListening } from '../system/ports.ts';
import type { Benchmark } from './benchmark.ts';
import { CLI, type Cost, timeNode } from './measure.ts';
import { peer } from './peers.ts';

const LATENCY_MS = 50;

const urlAt = (port: number): string => `http://${LOOPBACK}:${port}/mcp`;

/** Holds back all that a client sends, as a distant server would seem to. */
function delayed(client: Socket, port: number): void {
  const server = connect({ port, host: LOOPBACK, noDelay: true });
  client.on('data', (bytes) => setTimeout(() => server.write(bytes), LATENCY_MS));
  client.on('error', () => {}).on('close', () => server.destroy());
  server.on('error', () => client.destroy()).pipe(client);
}

async function timeProbe(port: number, samples = DEFAULT_SAMPLES): Promise<Cost> {
  const cost = await timeNode([CLI, 'probe', urlAt(port), '--json', '--samples', String(samples)]);
  const { era, census }: ProbeResult = JSON.parse(cost.stdout);
  const isWhole = era === 'dual' && census?.lanes.every((lane) => lane.samples >= samples);
  if (!isWhole) throw new Error('The probe did not sample both lanes.');
  return cost;
}

async function timeSuite(port: number, revision: string, cwd: string): Promise<Cost> {
  const args = [peer('conformance'), 'server', '--url', urlAt(port), '--requirements', revision];
  // It exits 1 for want of its fixture tools, after running every scenario.
  const cost = await timeNode(args, 5, { cwd, accept: [0, 1] });
  if (!/[1-9]\d* passed/.test(cost.stdout)) throw new Error(`The conformance suite passed nothing at ${revision}.`);
  return cost;
}

const probeSpeed: Benchmark = async ({ scratch, signal }) => {
  const port = await freePort();
  const server = startChild(process.execPath, {
    args: [packagePath('dist/server.js'), 'dual'],
    env: { PORT: String(port) },
  });
  const distant = createServer({ noDelay: true }, (client) => delayed(client, port));
  try {
    await untilListening('The dual-era server', server, port, { signal });
    const [modern, legacy] = [
      await timeSuite(port, FIRST_MODERN, scratch),
      await timeSuite(port, NEWEST_LEGACY, scratch),
    ];
    const [usual, tenfold] = [await timeProbe(port), await timeProbe(port, 10 * DEFAULT_SAMPLES)];
    const far = await timeProbe(await listen(distant));
    const suiteSeconds = modern.seconds + legacy.seconds;
    return [
      { name: 'probe', value: usual.seconds, unit: 's' },
      { name: 'conformance suite, both sets', value: suiteSeconds, unit: 's' },
      { name: 'probe against the suite', value: suiteSeconds / usual.seconds, unit: 'times as fast', atLeast: 8 },
      { name: 'probe, peak', value: usual.peakMiB, unit: 'MiB', atMost: 90 },
      { name: 'conformance suite, peak', value: Math.max(modern.peakMiB, legacy.peakMiB), unit: 'MiB' },
      { name: `probe, ${LATENCY_MS} ms away`, value: far.seconds, unit: 's', atMost: 3 },
      { name: 'probe, ten times the samples', value: tenfold.seconds, unit: 's' },
      { name: 'probe, ten times the samples, peak', value: tenfold.peakMiB, unit: 'MiB' },
    ];
  } finally {
    distant.close();
    await server.stop();
  }
};

export default probeSpeed;
