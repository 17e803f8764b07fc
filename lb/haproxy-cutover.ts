import { type Change, type Cutover, POOLS, poolsOf, TRAFFIC, type Traffic } from './cutover.ts';
import { type Addition, backend, MODERN_ACL, methodIs, SESSION } from './haproxy-config.ts';
import { indent, type Setting } from './site.ts';

export interface CutoverSite extends Cutover {
  port: number;
}

/** A variable's name allows only letters, digits, "_" and ".". */
function switchOf({ name }: Cutover, traffic: Traffic): string {
  return `proc.${name.replaceAll('-', '_')}.${traffic}`;
}

function frontend(site: CutoverSite, { host }: Setting): string[] {
  const use = (traffic: Traffic): string => `use_backend ${site.name}.%[var(${switchOf(site, traffic)})]`;
  return [
    `# ---- ${site.name}: each kind of traffic goes to the pool that its variable names`,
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

/** `socket` is where the runtime API listens, in HAProxy's notation. */
export function cutoverAddition(sites: readonly CutoverSite[], socket: string, setting: Setting): Addition {
  return {
    global: [
      '# The runtime API moves traffic without a reload, which would forget the learned sessions.',
      `stats socket ${socket} level admin`,
      ...sites.flatMap((site) => TRAFFIC.map((traffic) => `set-var ${switchOf(site, traffic)} str(old)`)),
    ],
    sections: sites.flatMap((site) => [
      frontend(site, setting),
      ...POOLS.map((pool) => backend(poolsOf(site), pool, setting)),
    ]),
  };
}

/** The runtime API's commands for a change. */
export function runtimeCommands(cutover: Cutover, change: Change): string[] {
  if (change.change === 'send') return [`set var ${switchOf(cutover, change.traffic)} str(${change.to})`];
  if (change.change === 'forget-sessions') return [`clear table ${cutover.name}.${change.pool}`];
  const own = cutover.old.some(({ name }) => name === change.instance) ? 'old' : 'new';
  const verb = { enable: 'enable server', drain: 'disable server', cut: 'shutdown sessions server' }[change.change];
  return [own, 'both'].map((pool) => `${verb} ${cutover.name}.${pool}/${change.instance}`);
}
