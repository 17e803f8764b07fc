import { haproxyConfig, haproxyObstacle } from '../haproxy-config.ts';
import { cutoverAddition } from '../haproxy-cutover.ts';
import type { BalancerProgram } from './program.ts';

export const haproxy: BalancerProgram = {
  obstacle: haproxyObstacle,
  configure: (sites, setting, cutovers) =>
    haproxyConfig(sites, setting, cutovers && cutoverAddition(cutovers, setting)),
  arguments: (file) => ['-db', '-f', file],
  container: { image: 'haproxy:2.6', file: 'lb/haproxy.cfg', mountedAt: '/usr/local/etc/haproxy/haproxy.cfg' },
};
