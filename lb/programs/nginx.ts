import { nginxConfig, nginxObstacle } from '../nginx-config.ts';
import type { BalancerProgram } from './program.ts';

export const nginx: BalancerProgram = {
  obstacle: nginxObstacle,
  configure: nginxConfig,
  arguments(file, folder) {
    // Started as root, nginx looks up the group "nobody", which Debian lacks.
    const user = process.platform === 'linux' && process.getuid?.() === 0 ? ' user root;' : '';
    // One process keeps the user that it was started as, and so can write to the folder.
    return ['-p', folder, '-c', file, '-g', `daemon off; master_process off;${user}`];
  },
  // Open source nginx gained `sticky` only lately, and a build can leave it out.
  stickyTrial: {
    text: 'error_log stderr; events {} http { upstream trial { sticky learn; } }',
    refusal: 'unknown directive',
    lack: 'has no "sticky learn". nginx 1.31 has it.',
  },
  container: { image: 'nginx:1.31', file: 'lb/nginx.conf', mountedAt: '/etc/nginx/nginx.conf' },
};
