import { UsageError } from '../core/errors.ts';
import { loadLab } from '../lab/file/load.ts';
import type { Lab } from '../lab/lab.ts';
import { readCall, readHeaders, type TargetOptions } from './target.ts';

export interface LabOptions extends TargetOptions {
  lab?: string;
}

/** The lab file, with the command line's headers and call over its own. */
export function readLab(options: LabOptions): Lab {
  const [headers, call] = [readHeaders(options), readCall(options)];
  if (options.lab === undefined && (headers.length > 0 || call)) {
    throw new UsageError(
      '-H, --bearer-env and --call are for your own servers. Name them with --lab, or with run --url.',
    );
  }
  const lab = loadLab(options.lab);
  const own = [...lab.servers.values()].filter(({ builtin }) => builtin === undefined);
  const origins = new Set(own.flatMap(({ url }) => (url ? [new URL(url).origin] : [])));
  if (headers.length > 0 && origins.size > 1) {
    throw new UsageError('This lab has URLs on several origins. Give each server its own "headers" in the lab file.');
  }
  const isReplaced = (name: string): boolean => headers.some(([other]) => other.toLowerCase() === name.toLowerCase());
  for (const server of own) server.headers = [...server.headers.filter(([name]) => !isReplaced(name)), ...headers];
  return { ...lab, call: call ?? lab.call };
}
