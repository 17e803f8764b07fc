import type { RealBalancer } from '../kinds.ts';
import { haproxy } from './haproxy.ts';
import { nginx } from './nginx.ts';
import type { BalancerProgram } from './program.ts';

export const PROGRAMS: Record<RealBalancer, BalancerProgram> = { haproxy, nginx };
