import { compile, TO_COPY } from '../../lb/compile.ts';
import type { Cutover } from '../../lb/cutover.ts';
import { cutoverMap, runtimeCommands } from '../../lb/haproxy-cutover.ts';
import type { Instance } from '../../lb/routing.ts';
import type { Action } from './plans.ts';

const MAP_FILE = '/etc/haproxy/mcp.map';
const SOCKET = '/run/haproxy/admin.sock';

/** The cutover under a plain name, with a host name in place of each address, which may be private or short-lived. */
function forReaders(cutover: Cutover): Cutover {
  const placed = ({ name, server }: Instance): Instance => ({ name, server, url: `http://${name}:3000/mcp` });
  return { name: 'mcp', old: cutover.old.map(placed), new: cutover.new.map(placed) };
}

export function configurationFor(cutover: Cutover): string {
  const cutovers = { sites: [{ ...forReaders(cutover), port: 8080 }], socket: `${SOCKET} mode 600`, mapFile: MAP_FILE };
  const createMap = `printf '${cutoverMap(cutovers.sites).replaceAll('\n', '\\n')}' > ${MAP_FILE}`;
  return `# First create the map:\n#   ${createMap}\n\n${compile('haproxy', [], { setting: TO_COPY, cutovers }).text}`;
}

export function commandsFor(cutover: Cutover, actions: readonly Action[]): string[] {
  return actions.map((action) => {
    switch (action.change) {
      case 'note':
        return `# ${action.text}`;
      case 'kill':
        return `# Kill ${action.instance}.`;
      case 'await-requests':
        return '# Wait for the requests in flight. Idle streams need not be waited for.';
      case 'await-old-sessions':
        return '# Wait until the old build has no sessions left. A client that is still connected to it will be stranded.';
      default:
        return `echo '${runtimeCommands(forReaders(cutover), action, MAP_FILE).join('; ')}' | socat stdio ${SOCKET}`;
    }
  });
}
