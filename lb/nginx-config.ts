import { isIP } from 'node:net';
import { LAB_HEADER } from '../core/exchange.ts';
import { HEADER } from '../core/protocol.ts';
import { groupBy } from '../core/views.ts';
import { describeFault, ERROR_PAGE, faultNamed, isWildcard, REPLACED_STATUSES } from './faults.ts';
import { MODERN_VERSION, membersOf } from './reach.ts';
import type { Deployment, Fault, HeaderFault, Instance, Pool, Route, Routing } from './routing.ts';
import { addressOf, heading, indent, instancesOf, POLICY_NOTE, paragraphs, type Setting, type Site } from './site.ts';

const block = (head: string, lines: readonly string[]): string[] => [`${head} {`, ...indent(lines), '}'];
const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
/** A pattern for exactly this text, in which nginx's own unescaping finds nothing to change. */
const literal = (text: string): string =>
  text.replace(/[^\w/:-]/g, (character) => (character === '.' ? '\\.' : `\\x${character.charCodeAt(0).toString(16)}`));
const variable = (prefix: string, header: string): string => `$${prefix}_${header.toLowerCase().replaceAll('-', '_')}`;
const sourceOf = (fault: HeaderFault): string =>
  variable(fault.in === 'request' ? 'http' : 'upstream_http', fault.header);
const NAME_INSTANCE = `add_header ${LAB_HEADER.instance} $lab_instance always;`;

/** For each variable that a route looks at, the pattern that it must match. */
function patternsOf({ era, header, equals, path }: Route): Map<string, string> {
  const patterns = new Map<string, string>();
  if (era) patterns.set('$mcp_era', era);
  if (header) patterns.set(variable('http', header), equals === undefined ? '.+' : literal(equals));
  if (path) patterns.set('$request_uri', `${literal(path)}.*`);
  return patterns;
}

/** One map holds all routes. Its key is a line for each variable, since no value can hold a line break. */
function routeMap({ name, port, routing: { routes } }: Site): string[] {
  const variables = [...new Set(routes.flatMap((route) => [...patternsOf(route).keys()]))];
  const lines = routes.map((route) => {
    const patterns = patternsOf(route);
    const key =
      patterns.size === 0 ? 'default' : `"~^${variables.map((one) => patterns.get(one) ?? '.*').join('\\n')}$"`;
    return `${key} ${name}.${route.pool};`;
  });
  return variables.length === 0 ? [] : block(`map "${variables.join('\\n')}" $pool_${port}`, lines);
}

function stickyLine(zone: string): string {
  const [create, lookup] = [variable('upstream_http', HEADER.session), variable('http', HEADER.session)];
  return `sticky learn create=${create} lookup=${lookup} zone=${zone}:16m timeout=24h header;`;
}

/** nginx knows an instance only by its IP address, so one with a host name is reached through a socket of its own. */
function peerOf(instance: Instance, { namesInstances, folder }: Setting): string {
  const isKnown = !namesInstances || isIP(new URL(instance.url).hostname.replace(/^\[|\]$/g, '')) !== 0;
  return isKnown ? addressOf(instance) : `unix:${folder}/${instance.name}.sock`;
}

function upstream({ name, routing, instances }: Site, poolName: string, setting: Setting): string[] {
  const pool = routing.pools[poolName] as Pool;
  const policy = {
    'round-robin': [],
    hash: [`hash ${variable('http', HEADER.session)};`],
    sticky: [stickyLine(`${name}.${poolName}`)],
  };
  return block(`upstream ${name}.${poolName}`, [
    `# ${POLICY_NOTE[pool.policy]}`,
    ...membersOf(pool, instances).map((instance) =>
      setting.namesInstances
        ? `server ${quoted(peerOf(instance, setting))} max_fails=0;  # ${instance.name}`
        : `server ${addressOf(instance)};`,
    ),
    ...policy[pool.policy],
    'keepalive 64;',
    // Buffering uses HTTP/1.0, whose connections nginx would keep although the server has finished with them.
    faultNamed(routing.faults, 'buffer-streams') ? 'keepalive_requests 1;' : 'keepalive_timeout 1s;',
  ]);
}

const BUFFERING = [
  'proxy_buffering on;',
  'proxy_ignore_headers X-Accel-Buffering;',
  '# Over HTTP/1.1, nginx passes each whole chunk on even while it buffers.',
  'proxy_http_version 1.0;',
];

/** nginx leaves out a header whose value is empty, which keeps an absent header absent. */
function faultLines(fault: Fault, rewritten: string): string[] {
  if (fault.fault === 'buffer-streams') return BUFFERING;
  if (fault.fault === 'cut-idle-streams') return [`proxy_read_timeout ${Math.round(fault.seconds * 1000)}ms;`];
  if (fault.fault === 'replace-errors')
    return ['proxy_intercept_errors on;', `error_page ${REPLACED_STATUSES.join(' ')} @error;`];
  const { header } = fault;
  const values = { drop: [], rewrite: [rewritten], double: [sourceOf(fault), sourceOf(fault)] }[fault.fault];
  if (fault.in === 'reply')
    return [`proxy_hide_header ${header};`, ...values.map((value) => `add_header ${header} ${value} always;`)];
  return (values.length > 0 ? values : ['""']).map((value) => `proxy_set_header ${header} ${value};`);
}

/** A block that has one of these directives inherits none of its kind, so each location repeats them. */
const PASS_HEADERS = ['proxy_set_header Host $http_host;', 'proxy_set_header Connection "";'];

function server(site: Site, { host, namesInstances }: Setting): string[][] {
  const {
    name,
    port,
    routing: { routes, faults },
  } = site;
  const rewritten = (at: number): string => `$rewritten_${port}_${at}`;
  const maps = faults.map((fault, at) =>
    fault.fault === 'rewrite'
      ? block(`map ${sourceOf(fault)} ${rewritten(at)}`, ['"" "";', `default ${quoted(fault.to)};`])
      : [],
  );
  const location = block('location /', [
    `proxy_pass http://${routes.length > 1 ? `$pool_${port}` : `${name}.${routes[0]?.pool}`};`,
    ...PASS_HEADERS,
    ...(namesInstances ? [`proxy_hide_header ${LAB_HEADER.instance};`, NAME_INSTANCE] : []),
    ...faults.flatMap((fault, at) => faultLines(fault, rewritten(at))),
  ]);
  const page = [
    'default_type text/html;',
    ...(namesInstances ? [NAME_INSTANCE] : []),
    `return 200 ${quoted(ERROR_PAGE)};`,
  ];
  const errors = faultNamed(faults, 'replace-errors') ? block('location @error', page) : [];
  // In a user's file these stay out of the http block, where they would change every other server.
  const own = namesInstances ? [] : PROXYING;
  return [...maps, block('server', [`listen ${host}:${port};`, ...own, ...location, ...errors])];
}

function naming(sites: readonly Site[], setting: Setting): string[][] {
  const peers = [...new Map(sites.flatMap(instancesOf).map((instance) => [peerOf(instance, setting), instance]))];
  const names = peers.map(([peer, { name }]) => `"~(^| )${literal(peer)}$" ${name};`);
  const hops = peers
    .filter(([peer]) => peer.startsWith('unix:'))
    .map(([peer, instance]) => {
      const pass = [
        `proxy_pass http://${addressOf(instance)};`,
        ...PASS_HEADERS,
        'proxy_ignore_headers X-Accel-Buffering;',
      ];
      return block('server', [`listen ${quoted(peer)};`, ...block('location /', pass)]);
    });
  const note =
    '# nginx knows an instance only by its address. One with a host name gets a socket, so that it can be named.';
  return [
    ['# Which instance answered.', ...block('map $upstream_addr $lab_instance', names)],
    hops.length > 0 ? [note, ...hops.flat()] : [],
  ];
}

const PROXYING = [
  'proxy_http_version 1.1;',
  '# Event streams must not be held back, and are silent for long stretches.',
  'proxy_buffering off;',
  'proxy_read_timeout 1h;',
  '# A POST is tried again elsewhere only if it was never sent, so no call runs twice.',
  'proxy_next_upstream error;',
  '# Mcp-Param-* names may hold underscores and other punctuation, which nginx drops by default.',
  'underscores_in_headers on;',
  'ignore_invalid_headers off;',
];

/** What lets nginx run as any user, and keeps its own limits out of what the lab measures. */
function labLines({ folder }: Setting): string[] {
  return [
    'access_log off;',
    ...['client_body', 'proxy', 'fastcgi', 'scgi', 'uwsgi'].map(
      (kind) => `${kind}_temp_path ${quoted(`${folder}/${kind}`)};`,
    ),
    'client_max_body_size 0;',
    'keepalive_requests 1000000;',
    'keepalive_timeout 1h;',
    'proxy_buffer_size 16k;',
    'proxy_buffers 4 16k;',
    'proxy_redirect off;',
    'proxy_headers_hash_bucket_size 128;',
  ];
}

/** Two headers that nginx reads through one variable. */
function lookalikes({ routes, faults }: Routing): string[] | undefined {
  const named = [...routes, ...faults].flatMap((one) => ('header' in one && one.header) || []);
  const headers = new Set([HEADER.version, HEADER.session, ...named].map((header) => header.toLowerCase()));
  return [...groupBy([...headers], (header) => variable('http', header)).values()].find(({ length }) => length > 1);
}

export function nginxObstacle({ routing }: Deployment): string | undefined {
  const { routes, faults } = routing;
  const alike = lookalikes(routing);
  if (alike) return `nginx cannot tell ${alike.join(' from ')}: it reads "-" in a header's name as "_".`;
  if (routes.some(({ method }) => method))
    return 'nginx cannot route on the JSON-RPC method: it picks a pool before it reads the body.';
  for (const fault of faults) {
    if ('header' in fault && isWildcard(fault))
      return `nginx cannot ${describeFault(fault)}: it needs each header's full name.`;
    if (fault.fault === 'rewrite' && fault.to.includes('$'))
      return `nginx cannot ${describeFault(fault)} to a value with "$", for which it has no escape.`;
  }
  return undefined;
}

export function nginxConfig(sites: readonly Site[], setting: Setting): string[] {
  const { namesInstances, folder } = setting;
  const eras = [
    '# Versions are dates, and those from July 2026 on are modern.',
    ...block(`map ${variable('http', HEADER.version)} $mcp_era`, [
      `"~${MODERN_VERSION.source}" modern;`,
      'default legacy;',
    ]),
  ];
  const http = paragraphs([
    ...(namesInstances ? [labLines(setting), PROXYING] : []),
    sites.some(({ routing }) => routing.routes.some(({ era }) => era)) ? eras : [],
    ...(namesInstances ? naming(sites, setting) : []),
    ...sites.flatMap((site) => [
      [heading(site)],
      ...Object.keys(site.routing.pools).map((pool) => upstream(site, pool, setting)),
      routeMap(site),
      ...server(site, setting),
    ]),
  ]);
  if (!namesInstances) return http;
  const main = [
    '# One worker, so that round-robin takes strict turns.',
    'worker_processes 1;',
    `pid ${quoted(`${folder}/nginx.pid`)};`,
    'error_log stderr error;',
  ];
  return paragraphs([main, block('events', ['worker_connections 8192;']), block('http', http)]);
}
