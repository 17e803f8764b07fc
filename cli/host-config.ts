// Reads the servers out of a host's mcp.json. No message quotes the file, since it often holds tokens.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type { StdioCommand } from '../clients/wire/stdio-process.ts';
import { isSecretName } from '../core/capture/patterns.ts';
import { isDistinctive } from '../core/capture/secrets.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { asObject, asString, type JsonObject } from '../core/jsonrpc.ts';
import type { Target } from '../core/target.ts';
import { checkedHeader, readUrl } from './target.ts';

const MOST_BYTES = 16 * 1024 * 1024;
const REFERENCE = /\$\{(?:env:)?([^}]+?)(?::-([^}]*))?\}/g;

export interface HostServer {
  target: Target | StdioCommand;
  /** Values that came from the environment and must stay out of the output. */
  secrets: string[];
}

export interface HostEntry {
  name: string;
  isDisabled: boolean;
  /** Throws a UsageError for an entry that cannot be used, which need not stop the others. */
  read(): HostServer;
}

function readText(file: string): string {
  try {
    if (statSync(file).size > MOST_BYTES) throw new Error('it is larger than 16 MiB');
    const text = new TextDecoder().decode(readFileSync(file));
    if (text.includes('\0')) throw new Error('it is not UTF-8 text. If it is UTF-16, save it as UTF-8');
    return text;
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${messageOf(error)}.`);
  }
}

function parseConfig(file: string): JsonObject {
  const text = readText(file);
  if (text.trim() === '') throw new UsageError(`${file} is empty.`);
  const errors: ParseError[] = [];
  const config = asObject(parse(text, errors, { allowTrailingComma: true }));
  if (errors[0] === undefined) return config ?? {};
  const { error, offset } = errors[0];
  const line = text.slice(0, offset).split(/\r\n?|\n/).length;
  const what = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const hint = offset <= text.indexOf('{') ? ' Remove any text above the opening brace.' : '';
  throw new UsageError(`${file} is not JSON (comments are allowed): ${what} on line ${line}.${hint}`);
}

function readServer(entry: JsonObject, file: string): HostServer {
  const folder = dirname(resolve(file));
  // Editors keep the file in a hidden folder of the project, such as .vscode.
  const workspaceFolder = basename(folder).startsWith('.') ? dirname(folder) : folder;
  const builtIn = new Map(Object.entries({ workspaceFolder, userHome: homedir(), pathSeparator: sep }));
  const secrets: string[] = [];
  const expand = (text: unknown): string =>
    String(text).replace(REFERENCE, (_, name: string, fallback?: string) => {
      const set = process.env[name] || undefined;
      if (set && (isSecretName(name.toLowerCase()) || (isDistinctive(set) && set[0] !== '/'))) secrets.push(set);
      const value = builtIn.get(name) ?? set ?? fallback;
      if (value !== undefined) return value;
      const how = name.startsWith('input:') ? 'which only its host can ask for' : 'which is not set';
      throw new UsageError(`It uses the variable ${name}, ${how}.`);
    });
  const pairs = (value: unknown): [string, string][] =>
    Object.entries(asObject(value) ?? {}).map(([name, text]) => [name, expand(text ?? '')]);

  const url = asString(entry.httpUrl ?? entry.url ?? entry.serverUrl);
  if (url !== undefined) {
    const headers = pairs(entry.headers).map(([name, value]) => checkedHeader(name, value));
    return { target: { url: readUrl(expand(url)), headers }, secrets };
  }
  if (!asString(entry.command)) throw new UsageError('It has no url, httpUrl, serverUrl or command.');
  const args = [entry.args ?? []].flat().map(expand);
  const cwd = resolve(workspaceFolder, expand(entry.cwd ?? '.'));
  return { target: { command: expand(entry.command), args, cwd, env: Object.fromEntries(pairs(entry.env)) }, secrets };
}

export function readHostConfig(file: string): HostEntry[] {
  const config = parseConfig(file);
  const servers = Object.entries(asObject(config.mcpServers ?? config.servers ?? asObject(config.mcp)?.servers) ?? {});
  if (servers.length === 0) throw new UsageError(`${file} has no servers under "mcpServers" or "servers".`);
  return servers.map(([name, value]) => {
    const entry = asObject(value) ?? {};
    return {
      name,
      isDisabled: entry.disabled === true || entry.enabled === false,
      read: () => readServer(entry, file),
    };
  });
}
