// The two balancers that can carry out a cutover. nginx has no way to change its routes without a reload.
import { writeFileSync } from 'node:fs';
import { connect, type NetConnectOpts } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CouldNotTell, messageOf } from '../core/errors.ts';
import { LOOPBACK } from '../system/ports.ts';
import { compile } from './compile.ts';
import { type Change, type Cutover, POOLS, type PoolName, poolsOf, type Switchboard, type Traffic } from './cutover.ts';
import { type Member, openMembers, servePools, sessionIn, shapeOf } from './embedded.ts';
import type { Call } from './forward.ts';
import { cutoverMap, runtimeCommands } from './haproxy-cutover.ts';
import { type LivePool, livePool } from './pool.ts';
import { startProcess } from './process.ts';
import { isModern } from './reach.ts';
import { withRelays } from './relays.ts';
import { endpointOf, type Setting } from './site.ts';
import type { Tap } from './tap.ts';

const API_TIMEOUT_MS = 30_000;

async function embeddedSwitchboard(cutover: Cutover): Promise<Switchboard> {
  const [old, fresh] = await Promise.all([openMembers(cutover.old), openMembers(cutover.new)]);
  const members = { old, new: fresh, both: [...old, ...fresh] };
  const pools = Object.fromEntries(POOLS.map((name) => [name, livePool('sticky', members[name])])) as Record<
    PoolName,
    LivePool<Member>
  >;
  const routes: Record<Traffic, PoolName> = { modern: 'old', initialize: 'old', session: 'old', other: 'old' };

  function trafficOf(call: Call): Traffic {
    if (isModern(call.headers)) return 'modern';
    if (shapeOf(call).method === 'initialize') return 'initialize';
    return pools.old.sessions.has(sessionIn(call.headers) ?? '') ? 'session' : 'other';
  }

  async function apply(change: Change): Promise<void> {
    if (change.change === 'send') routes[change.traffic] = change.to;
    else if (change.change === 'forget-sessions') pools[change.pool].sessions.clear();
    else {
      const member = members.both.find(({ name }) => name === change.instance) as Member;
      if (change.change === 'cut') for (const { outgoing } of member.calls) outgoing.destroy();
      else member.isServing = change.change === 'enable';
    }
  }

  const { origin, close } = await servePools(members.both, (call) => pools[routes[trafficOf(call)]]);
  return { url: origin + endpointOf(poolsOf(cutover)), balancer: 'embedded', apply, close };
}

async function ask(api: NetConnectOpts, command: string): Promise<string> {
  const socket = connect({ ...api, timeout: API_TIMEOUT_MS });
  socket.on('timeout', () => socket.destroy(new Error('it timed out')));
  socket.write(`${command}\n`);
  const said = await text(socket).catch((error) => {
    throw new CouldNotTell(`HAProxy's runtime API did not answer "${command}": ${messageOf(error)}`);
  });
  return said.trim();
}

/** Drives a HAProxy that is already running the cutover's configuration. */
export async function attachSwitchboard(
  cutover: Cutover,
  { origin, api, mapFile }: { origin: string; api: NetConnectOpts; mapFile: string },
): Promise<Switchboard> {
  const version = /^Version: (\d+\.\d+\.\d+)/m.exec(await ask(api, 'show info'))?.[1];
  async function apply(change: Change): Promise<void> {
    const command = runtimeCommands(cutover, change, mapFile).join('; ');
    const said = await ask(api, command);
    if (said !== '') throw new CouldNotTell(`HAProxy refused "${command}": ${said}`);
  }
  return { url: origin + endpointOf(poolsOf(cutover)), balancer: `haproxy ${version}`, apply, close: async () => {} };
}

async function haproxySwitchboard(cutover: Cutover, signal?: AbortSignal): Promise<Switchboard> {
  // HAProxy runs in its own folder, so these need no quoting.
  const [socket, mapFile] = ['api.sock', 'cutover.map'];
  function configure([port = 0]: number[], setting: Setting): string {
    writeFileSync(join(setting.folder, mapFile), cutoverMap([cutover]));
    return compile('haproxy', [], {
      setting,
      cutovers: { sites: [{ ...cutover, port }], socket: `unix@${socket}`, mapFile },
    }).text;
  }
  const { ports, folder, close } = await startProcess('haproxy', 1, configure, signal);
  try {
    const place = { origin: `http://${LOOPBACK}:${ports[0]}`, api: { path: join(folder, socket) }, mapFile };
    return { ...(await attachSwitchboard(cutover, place)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function startSwitchboard(
  kind: 'embedded' | 'haproxy',
  given: Cutover,
  signal?: AbortSignal,
): Promise<Switchboard> {
  const opened: Pick<Tap, 'close'>[] = [];
  const close = async (): Promise<void> => void (await Promise.all(opened.map((one) => one.close())));
  try {
    const { instances } = await withRelays(poolsOf(given), opened);
    const cutover = {
      name: given.name,
      old: instances.slice(0, given.old.length),
      new: instances.slice(given.old.length),
    };
    const board = await (kind === 'embedded' ? embeddedSwitchboard(cutover) : haproxySwitchboard(cutover, signal));
    opened.push(board);
    return { ...board, close };
  } catch (error) {
    await close();
    throw error;
  }
}
