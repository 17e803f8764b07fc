import { LAB_HEADER } from '../core/exchange.ts';
import { HEADER } from '../core/protocol.ts';
import { affects, describeFault, ERROR_PAGE, headerFaults, isWildcard, REPLACED_STATUSES } from './faults.ts';
import { MODERN_VERSION, membersOf } from './reach.ts';
import type { Deployment, Fault, HeaderFault, Pool, Route } from './routing.ts';
import { addressOf, heading, indent, POLICY_NOTE, paragraphs, type Setting, type Site } from './site.ts';

export const SESSION = `req.fhdr(${HEADER.session},1)`;
export const MODERN_ACL = [
  '# Versions are dates, and those from July 2026 on are modern.',
  `acl modern req.fhdr(${HEADER.version},1) -m reg '${MODERN_VERSION.source}'`,
];

/** Within single quotes HAProxy expands nothing. */
function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

export function methodIs(method: string): string {
  return `{ req.body,json_query('$.method') -m str -- ${method} }`;
}

function conditionsOf({ era, header, equals, path, method }: Route): string[] {
  const value = equals === undefined ? '-m len gt 0' : `-m str -- ${quoted(equals)}`;
  return [
    era && (era === 'modern' ? 'modern' : '!modern'),
    header && `{ req.fhdr(${header},1) ${value} }`,
    path && `{ path_beg ${path} }`,
    method && methodIs(method),
  ].filter((condition) => condition !== undefined);
}

function headerFaultLine(fault: HeaderFault): string {
  const [rule, side] = fault.in === 'request' ? ['http-request', 'req'] : ['http-response', 'res'];
  const { header } = fault;
  const [value, ifPresent] = [`${side}.fhdr(${header})`, `if { ${side}.fhdr(${header}) -m found }`];
  if (fault.fault === 'rewrite')
    return `${rule} set-header ${header} ${quoted(fault.to.replaceAll('%', '%%'))} ${ifPresent}`;
  if (fault.fault === 'double') return `${rule} add-header ${header} %[${value}] ${ifPresent}`;
  return `${rule} del-header ${isWildcard(fault) ? `${header.slice(0, -1)} -m beg` : header}`;
}

function faultLines(fault: Fault, { namesInstances }: Setting): string[] {
  if ('header' in fault) return [headerFaultLine(fault)];
  if (fault.fault === 'buffer-streams') return ['http-response wait-for-body time 1h'];
  if (fault.fault === 'cut-idle-streams') return [`timeout server ${Math.round(fault.seconds * 1000)}ms`];
  const page = `content-type text/html string ${quoted(ERROR_PAGE)}`;
  const named = namesInstances ? ` hdr ${LAB_HEADER.instance} %[srv_name]` : '';
  return REPLACED_STATUSES.map(
    (status) => `http-response return status ${status} ${page}${named} if { status ${status} }`,
  );
}

function policyLines({ policy }: Pool, faults: readonly Fault[]): string[] {
  if (policy === 'round-robin') return ['balance roundrobin'];
  // HAProxy picks the server after its header rules have run, so the id is put aside from a fault.
  const isAltered = headerFaults(faults, 'request').some((fault) => affects(fault, HEADER.session));
  const session = isAltered ? 'var(txn.session)' : SESSION;
  const aside = isAltered ? [`http-request set-var(txn.session) ${SESSION}`] : [];
  if (policy === 'hash') return [...aside, isAltered ? `balance hash ${session}` : `balance hdr(${HEADER.session})`];
  return [
    ...aside,
    'balance roundrobin',
    'stick-table type binary len 20 size 100k expire 24h',
    `stick store-response res.fhdr(${HEADER.session},1),sha1`,
    `stick match ${session},sha1`,
  ];
}

export function backend({ name, routing, instances }: Deployment, poolName: string, setting: Setting): string[] {
  const pool = routing.pools[poolName] as Pool;
  return [
    `backend ${name}.${poolName}`,
    ...indent([
      `# ${POLICY_NOTE[pool.policy]}`,
      ...policyLines(pool, routing.faults),
      ...routing.faults.flatMap((fault) => faultLines(fault, setting)),
      ...(setting.namesInstances ? [`http-response set-header ${LAB_HEADER.instance} %[srv_name]`] : []),
      ...membersOf(pool, instances).map((instance) => `server ${instance.name} ${addressOf(instance)}`),
    ]),
  ];
}

function frontend({ name, port, routing: { routes } }: Site, { host }: Setting): string[] {
  const rules = routes.map((route) => {
    const conditions = conditionsOf(route).join(' ');
    return conditions ? `use_backend ${name}.${route.pool} if ${conditions}` : `default_backend ${name}.${route.pool}`;
  });
  return [
    `frontend ${name}`,
    ...indent([
      `bind ${host}:${port}`,
      ...(routes.some(({ method }) => method) ? ['option http-buffer-request'] : []),
      ...(routes.some(({ era }) => era) ? MODERN_ACL : []),
      ...rules,
    ]),
  ];
}

function defaults({ namesInstances }: Setting): string[] {
  return [
    'mode http',
    'timeout connect 5s',
    '# Event streams are silent for long stretches.',
    'timeout client 1h',
    'timeout server 1h',
    '# Without this, HAProxy holds each event back for 200 ms, to fill a packet.',
    'option http-no-delay',
    '# A modern client cancels by closing its stream, so the server must see that.',
    'option abortonclose',
    '# Only a failed connection is tried again elsewhere, so no call runs twice.',
    'retries 3',
    'option redispatch 1',
    '# Idle connections are closed before the servers close them.',
    ...(namesInstances
      ? ['default-server pool-purge-delay 500ms']
      : [
          '# The check is a TCP connect: a stateless server answers GET /mcp with 405.',
          'default-server pool-purge-delay 500ms check',
        ]),
  ];
}

export function haproxyObstacle({ routing }: Deployment): string | undefined {
  if (routing.routes.some(({ equals }) => equals === '}'))
    return 'HAProxy cannot route on the value "}", which ends a condition even in quotes.';
  const fault = routing.faults.find((one) => 'header' in one && one.fault !== 'drop' && isWildcard(one));
  return fault && `HAProxy cannot ${describeFault(fault)}: it can only delete headers by prefix.`;
}

/** Lines that something other than a site adds to the file. */
export interface Addition {
  global: string[];
  sections: string[][];
}

export function haproxyConfig(sites: readonly Site[], setting: Setting, addition?: Addition): string[] {
  // Without noreuseport, HAProxy would share a port that another HAProxy holds.
  const limits = setting.namesInstances ? ['maxconn 4000', 'no strict-limits', 'noreuseport'] : [];
  const global = [...limits, ...(addition?.global ?? [])];
  return paragraphs([
    global.length > 0 ? ['global', ...indent(global)] : [],
    ['defaults', ...indent(defaults(setting))],
    ...sites.flatMap((site) => [
      [heading(site), ...frontend(site, setting)],
      ...Object.keys(site.routing.pools).map((pool) => backend(site, pool, setting)),
    ]),
    ...(addition?.sections ?? []),
  ]);
}
