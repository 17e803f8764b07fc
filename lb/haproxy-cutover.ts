import { type Change, type Cutover, POOLS, poolsOf, TRAFFIC, type Traffic } from './cutover.ts';
import { type Addition, backend, MODERN_ACL, methodIs, SESSION } from './haproxy-config.ts';
import { indent, type Setting } from './site.ts';

export interface CutoverSite extends Cutover {
  port: number;
}

export interface Cutovers {
  sites: readonly CutoverSite[];
  /** Where the runtime API listens, in HAProxy's notation. */
  socket: string;
  /** Where HAProxy finds the text of `cutoverMap`. */
  mapFile: string;
}

/** For each kind of traffic, the pool that it goes to at first. */
export function cutoverMap(sites: readonly Cutover[]): string {
  return sites.flatMap(({ name }) => TRAFFIC.map((traffic) => `${name}.${traffic} old\n`)).join('');
}

function frontend(site: CutoverSite, mapFile: string, { host }: Setting): string[] {
  const use = (traffic: Traffic): string => `use_backend ${site.name}.%[str(${site.name}.${traffic}),map(${mapFile})]`;
  return [
    `# ---- ${site.name}: each kind of traffic goes to the pool that the map names`,
    `frontend ${site.name}`,
    ...indent([
      `bind ${host}:${site.port}`,
      ...MODERN_ACL,
      `${use('modern')} if modern`,
      '# Old clients send no version header, so only the body shows a handshake.',
      'option http-buffer-request',
      `${use('initialize')} if ${methodIs('initialize')}`,
      '# A session that the old pool issued.',
      `${use('session')} if { ${SESSION},sha1,in_table(${site.name}.old) }`,
      use('other'),
    ]),
  ];
}

export function cutoverAddition({ sites, socket, mapFile }: Cutovers, setting: Setting): Addition {
  return {
    global: [
      '# The runtime API moves traffic without a reload, which would forget the learned sessions.',
      `stats socket ${socket} level admin`,
    ],
    sections: sites.flatMap((site) => [
      frontend(site, mapFile, setting),
      ...POOLS.map((pool) => backend(poolsOf(site), pool, setting)),
    ]),
  };
}

/** The runtime API's commands for a change. */
export function runtimeCommands(cutover: Cutover, change: Change, mapFile: string): string[] {
  if (change.change === 'send') return [`set map ${mapFile} ${cutover.name}.${change.traffic} ${change.to}`];
  if (change.change === 'forget-sessions') return [`clear table ${cutover.name}.${change.pool}`];
  const own = cutover.old.some(({ name }) => name === change.instance) ? 'old' : 'new';
  const verb = { enable: 'enable server', drain: 'disable server', cut: 'shutdown sessions server' }[change.change];
  return [own, 'both'].map((pool) => `${verb} ${cutover.name}.${pool}/${change.instance}`);
}
