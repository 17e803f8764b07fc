import { basename, isAbsolute, relative, sep } from 'node:path';
import { Document, isScalar, visit } from 'yaml';
import { compile } from '../../lb/compile.ts';
import { cutoverMap } from '../../lb/haproxy-cutover.ts';
import { REAL_BALANCERS } from '../../lb/kinds.ts';
import { PROGRAMS } from '../../lb/programs/index.ts';
import { packagePathFrom } from '../../system/paths.ts';
import { loadLab } from '../file/load.ts';
import { type Lab, replicasOf } from '../lab.ts';
import { CUTOVER_MAP, composeCutovers, composeDeployments, RUNTIME_API_PORT, serviceOf } from './addresses.ts';
import {
  balancerService,
  dependingOn,
  type Layout,
  labService,
  reportService,
  type Service,
  SHARED,
  serverService,
} from './services.ts';

const OWN_SERVICES = [...REAL_BALANCERS, 'lab', 'report'];

const COMMENTS: Record<string, string> = {
  haproxy: ' Each deployment has a port of its own. To reach one from here: docker compose port haproxy 8001',
  nginx: ' The same deployments on the same ports. To walk these instead: BALANCER=nginx docker compose up',
  lab: ' Does the job and exits with its verdict. It is root only until it has become the owner of the lab file.',
  report: ' Serves results/latest on loopback, and prints its address.',
};

export interface Generated {
  /** The first line of each file, which names the lab file. */
  heading: string;
  /** By path, from the Compose file's folder. */
  files: Record<string, string>;
  /** What a balancer cannot express, and so leaves out. */
  notes: string[];
}

/** Compose takes a bare name for a volume's. */
function composePath(native: string): string {
  const path = native.split(sep).join('/');
  if (path === '') return '.';
  return isAbsolute(native) || path.startsWith('..') ? path : `./${path}`;
}

function serverServices(lab: Lab, layout: Layout): Record<string, Service> {
  const started = [...lab.servers.values()].filter(({ url }) => url === undefined);
  return Object.fromEntries(
    started.flatMap((server) =>
      replicasOf(server).map((each) => [serviceOf(each), serverService(server, each, layout)]),
    ),
  );
}

/** Anchors for what is shared, short lists on one line, and a blank line and a comment above each service. */
function composeText(content: Record<string, unknown>, anchors: Record<string, object>): string {
  const extensions = Object.fromEntries(Object.entries(anchors).map(([name, value]) => [`x-${name}`, value]));
  const document = new Document({ ...extensions, ...content }, { anchorPrefix: 'shared-' });
  const names = new Map<string | undefined, string>();
  visit(document, {
    Pair(_, { key, value }, path) {
      if (!isScalar(key)) return;
      const name = String(key.value);
      const isService =
        path.length === 4 && Object.hasOwn(content.services as object, name) && path[3] === document.get('services');
      if (path.length === 2 || isService) key.spaceBefore = true;
      if (isService && OWN_SERVICES.includes(name)) key.commentBefore = COMMENTS[name];
      const { anchor } = (value ?? {}) as { anchor?: string };
      if (anchor) names.set(anchor, name.replace(/^x-/, ''));
    },
    Seq(_, list) {
      list.flow = true;
    },
    Map(_, map) {
      map.flow = map.has('condition') || map.items.length === 0;
    },
  });
  const text = document.toString({ lineWidth: 120, flowCollectionPadding: false, nullStr: '', singleQuote: false });
  return text
    .replace(/ +$/gm, '')
    .replace('services:\n\n', 'services:\n')
    .replace(/(?<=: [&*])shared-\d+$/gm, (anchor) => names.get(anchor) ?? anchor);
}

/** The Compose file and balancer configurations of a lab, for the folder in which they will lie. */
export function generate(labFile: string, folder: string): Generated {
  const lab = loadLab(labFile, { keepVariables: true });
  const layout = {
    labFolder: composePath(relative(folder, lab.folder)),
    labFile: basename(labFile),
    dockerfileFolder: composePath(packagePathFrom(folder, '')),
  };
  const heading = `# Written by \`mcp-lab generate\` from ${layout.labFile}. Change that file and generate again.\n`;
  const servers = serverServices(lab, layout);
  const healthy = dependingOn(servers);
  const deployments = composeDeployments(lab);
  const cutovers = { sites: composeCutovers(lab), socket: `0.0.0.0:${RUNTIME_API_PORT}`, mapFile: CUTOVER_MAP };
  const files: Generated['files'] = {};
  const notes: string[] = [];
  const balancers: Record<string, Service> = {};
  for (const kind of REAL_BALANCERS) {
    const { file } = PROGRAMS[kind].container;
    const { text, unsupported } = compile(kind, deployments, { cutovers });
    const served = kind === 'haproxy' && deployments.length === 0 ? cutovers.sites : deployments;
    const ports = served.filter(({ name }) => !unsupported.has(name)).map(({ port }) => port);
    notes.push(...[...unsupported].map(([name, reason]) => `${file} leaves out ${name}: ${reason}`));
    if (ports.length === 0) continue;
    files[file] = `${heading}\n${text}`;
    if (kind === 'haproxy') files['lb/cutover.map'] = heading + cutoverMap(cutovers.sites);
    balancers[kind] = balancerService(kind, ports, healthy);
  }
  const report = reportService();
  const dependencies = { '<<': healthy, ...dependingOn({ ...balancers, report }) };
  const services = { lab: labService(lab, layout, dependencies), report, ...balancers, ...servers };
  const compose = composeText({ services, volumes: { bus: {} } }, { ...SHARED, 'every-server': healthy });
  return {
    heading,
    files: { 'docker-compose.yml': `${heading}#\n#   docker compose up --exit-code-from lab\n${compose}`, ...files },
    notes,
  };
}
