import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { Command } from 'commander';
import { UsageError } from '../core/errors.ts';
import type { HeaderLine } from '../core/exchange.ts';
import { withHeader } from '../core/headers.ts';
import { isObject, parseJson } from '../core/jsonrpc.ts';
import type { Target, ToolCall } from '../core/target.ts';

export interface TargetOptions {
  header?: string[];
  bearerEnv?: string;
  call?: string;
}

/** Declares `-H` and `--bearer-env`. */
export function withHeaderOptions(command: Command): Command {
  return command
    .option(
      '-H, --header <line>',
      "add a header to each request, as 'Name: value' (repeatable)",
      (line, lines: string[] = []) => [...lines, line],
    )
    .option('--bearer-env <variable>', 'send the token in this environment variable as a bearer token');
}

/** Declares `-H`, `--bearer-env` and `--call`. */
export function withTargetOptions(command: Command): Command {
  return withHeaderOptions(command).option(
    '--call <tool>',
    `a tool that is safe to call, as TOOL or 'TOOL={"json":"arguments"}'; without it no tool is called`,
  );
}

/** Hosts that are rarely behind TLS: addresses, names without a dot, and names reserved for local use. */
const LOCAL_HOST = /^(\[.*\]|[\d.]+|[^.]+|.*\.(localhost|local|internal))$/;

/** Reads a URL as people type it. No message quotes it, since it may hold a credential. */
export function readUrl(typed: string): string {
  const text = typed.trim().replace(/^["'<](.*)[>"']$/, '$1');
  const scheme = /^([a-z][a-z\d+.-]*):\/\//i.exec(text)?.[1]?.toLowerCase();
  if (scheme !== undefined && scheme !== 'http' && scheme !== 'https') {
    throw new UsageError(`An MCP endpoint's URL starts with http:// or https://, not ${scheme}://.`);
  }
  if (scheme === undefined && /^[^/]*\.(jsonc?|ya?ml|har|[cm]?[jt]s|py)$/i.test(text)) {
    throw new UsageError(
      'That looks like a file, not a URL. Give a URL such as http://localhost:3000/mcp, or see --help.',
    );
  }
  const withHost = /^:?\d+(\/|$)/.test(text) ? `localhost:${text.replace(/^:/, '')}` : text;
  const full = scheme === undefined ? `http://${withHost}` : text;
  if (!URL.canParse(full) || /^([./]|https?:?\/(?!\/)|https?\/\/)|\s/i.test(text)) {
    throw new UsageError('That is not a URL. Give one such as http://localhost:3000/mcp.');
  }
  const { hostname, port } = new URL(full);
  const isSecure = scheme === undefined && (port === '443' || !LOCAL_HOST.test(hostname));
  const url = new URL(isSecure ? `https://${withHost}` : full);
  url.hash = '';
  return url.href;
}

export function checkedHeader(name: string, value: string): HeaderLine {
  try {
    validateHeaderName(name);
  } catch {
    throw new UsageError("A header is written as 'Name: value', with no spaces or quotes in the name.");
  }
  try {
    validateHeaderValue(name, value);
  } catch {
    throw new UsageError(`The value of the ${name} header holds a line break or another character that HTTP forbids.`);
  }
  return [name, value];
}

function readHeader(line: string): HeaderLine {
  const colon = line.indexOf(':');
  return checkedHeader(line.slice(0, Math.max(colon, 0)).trim(), line.slice(colon + 1).trim());
}

export function readHeaders({ header = [], bearerEnv }: TargetOptions): HeaderLine[] {
  const headers = header.map(readHeader);
  if (bearerEnv === undefined) return headers;
  const token = process.env[bearerEnv]?.trim().replace(/^Bearer\s+/i, '');
  if (token) return withHeader(headers, ...checkedHeader('Authorization', `Bearer ${token}`));
  // What does not look like a variable's name is probably the token itself.
  const subject = /^[A-Z][A-Z_]*\d?$/.test(bearerEnv) ? bearerEnv : 'That variable';
  throw new UsageError(`--bearer-env takes the name of an environment variable. ${subject} is not set, or is empty.`);
}

export function refuseStdioHeaders(headers: readonly HeaderLine[]): void {
  if (headers.length > 0) {
    throw new UsageError('A stdio server takes no headers. Give it credentials through the environment.');
  }
}

export function readCall({ call }: TargetOptions): ToolCall | undefined {
  if (call === undefined) return undefined;
  const [name = '', json = '{}'] = call.split(/=(.*)/s);
  const tool = name.trim();
  const values = parseJson(json);
  if (/^[^{]+$/.test(tool) && isObject(values)) return { tool, arguments: values };
  throw new UsageError(
    `--call takes TOOL or 'TOOL={"json":"arguments"}', in single quotes so the shell keeps the rest.`,
  );
}

export function readTarget(url: string, options: TargetOptions): Target {
  return { url: readUrl(url), headers: readHeaders(options), call: readCall(options) };
}
