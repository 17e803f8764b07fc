import { quote } from 'shell-quote';
import type { RealBalancer } from '../../lb/kinds.ts';
import { PROGRAMS } from '../../lb/programs/index.ts';
import { namesIn } from '../file/variables.ts';
import type { Lab, LabServer, Replica } from '../lab.ts';
import { CUTOVER_MAP, portOf } from './addresses.ts';

export type Service = Record<string, unknown>;

/** Paths as the Compose file's folder sees them. */
export interface Layout {
  labFolder: string;
  labFile: string;
  dockerfileFolder: string;
}

const IMAGE = 'mcp-lab:local';
const REPORT_PORT = 8377;

/** What several services have in common. The file writes each once, under an anchor of that name. */
const confined = { cap_drop: ['ALL'], security_opt: ['no-new-privileges'], stop_grace_period: '2s', init: true };
const labImage = { '<<': confined, image: IMAGE, pull_policy: 'never' };

function listensOn(port: number): Service {
  // The images have no curl. Each check starts a process in its container, so frequent ones would skew the load stage.
  return { test: ['CMD', 'bash', '-c', `</dev/tcp/127.0.0.1/${port}`], interval: '5s', timeout: '10s', retries: 24 };
}

const builtinServer = { ...labImage, volumes: ['bus:/bus'], healthcheck: listensOn(3000) };
const builtinEnvironment = {
  HOST: '0.0.0.0',
  // Only the lab's own network reaches these servers, under many names.
  ALLOWED_HOSTS: '*',
  STATE_KEY: 'shared-by-all-replicas-and-not-a-secret',
  CHANGE_BUS: '/bus/changes',
};
export const SHARED = { confined, 'builtin-server': builtinServer, 'builtin-environment': builtinEnvironment };

/** Compose reads `${VAR}` and `$${VAR}` as a lab file does, but any other `$` has to be doubled. */
const composeText = (text: string): string => text.replace(/\$\$?\{[A-Za-z_]\w*\}|\$/g, (s) => (s === '$' ? '$$' : s));

/** Text in which Compose must find no variable. */
const literal = (text: string): string => text.replaceAll('$', '$$$$');

function passedThrough(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, `\${${name}:?}`]));
}

export function serverService(server: LabServer, replica: Replica, layout: Layout): Service {
  const port = portOf(server);
  const own = Object.entries(server.env).map(([name, value]) => [
    name,
    composeText(value.replaceAll(/\$\{PORT\}/g, `${port}`)),
  ]);
  const env = { INSTANCE: replica.name, ...Object.fromEntries(own) };
  if (server.builtin !== undefined) {
    const command = ['node', 'dist/server.js', server.builtin];
    return { '<<': builtinServer, command, environment: { '<<': builtinEnvironment, ...env } };
  }
  const environment = { HOST: '0.0.0.0', ...env, PORT: port };
  if (server.image !== undefined) return { image: composeText(server.image), environment };
  const script = literal((server.command ?? '').replace(/\$(?=\$\{)/g, ''));
  return {
    ...labImage,
    working_dir: '/lab',
    volumes: [`${literal(layout.labFolder)}:/lab:ro`],
    command: ['sh', '-c', script],
    environment: { ...passedThrough(namesIn(server.command)), ...environment },
    healthcheck: listensOn(port),
  };
}

export function dependingOn(services: Record<string, Service>): Service {
  const conditions = Object.entries(services).map(([name, service]) => {
    const isChecked = 'healthcheck' in service || service['<<'] === builtinServer;
    return [name, { condition: isChecked ? 'service_healthy' : 'service_started' }];
  });
  return Object.fromEntries(conditions);
}

export function balancerService(kind: RealBalancer, ports: readonly number[], servers: Service): Service {
  const [first, last] = [ports[0] as number, ports.at(-1)];
  const { image, file, mountedAt } = PROGRAMS[kind].container;
  const map = kind === 'haproxy' ? [`./lb/cutover.map:${CUTOVER_MAP}:ro`] : [];
  return {
    '<<': confined,
    image,
    user: kind,
    volumes: [`./${file}:${mountedAt}:ro`, ...map],
    healthcheck: listensOn(first),
    depends_on: servers,
    ...(kind === 'haproxy' && { ports: [`127.0.0.1::${first}${last === first ? '' : `-${last}`}`] }),
  };
}

export function labService(lab: Lab, layout: Layout, dependencies: Service): Service {
  const [labFolder, labFile] = [literal(layout.labFolder), literal(layout.labFile)];
  const needsFolder =
    lab.clients.length > 0 || lab.deviationsFile !== undefined || [...lab.servers.values()].some((s) => s.command);
  const options = `--balancer \${BALANCER:-haproxy} --out /results/latest \${LAB_OPTIONS:-}`;
  return {
    '<<': confined,
    build: literal(layout.dockerfileFolder),
    image: IMAGE,
    pull_policy: 'build',
    user: 'root',
    cap_add: ['CHOWN', 'DAC_OVERRIDE', 'SETUID', 'SETGID'],
    entrypoint: ['sh', '/app/lab/compose/as-owner.sh', labFile],
    command: `mcp-lab run --attach --lab ${literal(quote([layout.labFile]))} ${options}`,
    working_dir: '/lab',
    environment: { GITHUB_SHA: null, ...passedThrough(lab.variables) },
    volumes: [
      needsFolder ? `${labFolder}:/lab:ro` : `${labFolder}/${labFile}:/lab/${labFile}:ro`,
      './results:/results',
    ],
    stop_grace_period: '15s',
    depends_on: dependencies,
  };
}

export function reportService(): Service {
  const port = `\${REPORT_PORT:-${REPORT_PORT}}`;
  return {
    ...labImage,
    command: ['mcp-lab', 'report', '/results/latest', '--host', '0.0.0.0', '--port', port],
    volumes: ['./results:/results:ro'],
    ports: [`127.0.0.1:${port}:${port}`],
    healthcheck: { ...listensOn(REPORT_PORT), test: ['CMD', 'bash', '-c', `</dev/tcp/127.0.0.1/${port}`] },
  };
}
