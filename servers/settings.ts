import { randomBytes } from 'node:crypto';

const { env } = process;

/** Everything that a server takes from its environment. docs/servers.md describes each variable. */
export const settings = {
  port: Number(env.PORT ?? 3000),
  host: env.HOST || '127.0.0.1',
  instance: env.INSTANCE || `${process.argv[2]}-${process.pid}`,
  allowedHosts: (env.ALLOWED_HOSTS ?? '').split(',').map((name) => name.trim().toLowerCase()),
  stateKey: env.STATE_KEY || randomBytes(32).toString('hex'),
  changeBus: env.CHANGE_BUS,
  exitWithStdin: env.EXIT_WITH_STDIN === '1',
};
