import { isClipped } from '../core/evidence.ts';
import type { HeaderLine } from '../core/exchange.ts';
import type { Evidence } from '../core/results/finding.ts';
import { printable } from './printable.ts';

/** curl works out the framing for itself, and fetch adds the rest to every request. */
const LEFT_OUT =
  /^(?::.*|content-length|connection|transfer-encoding|keep-alive|accept-(?:encoding|language)|sec-.*)$/i;
const REDACTED = /(\[redacted\]|%5Bredacted%5D|secret-alias-\d+|session-alias-\d+)(?: \(not visible ASCII\))?/;

/** One shell word. Only `$'…'` can spell out a control character, so it is used just for those. */
function quoted(text: string): string {
  if (/^[\w%+,./:=@-]+$/.test(text)) return text;
  if (printable(text) === text && !/[\n\t]/.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  const spelt = text.replace(/[\\'\p{Cc}\p{Bidi_Control}]/gu, (character) =>
    [...new TextEncoder().encode(character)].map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join(''),
  );
  return `$'${spelt}'`;
}

/** One shell word in which a variable stands for whatever was redacted. Left unset, it stops the command. */
function withVariable(text: string, variable: string): string {
  let secrets = 0;
  const nameFor = (placeholder: string): string => {
    if (placeholder.startsWith('session')) return 'SESSION';
    return ++secrets === 1 ? variable : `${variable}_${secrets}`;
  };
  const parts = text
    .split(REDACTED)
    .map((part, at) => (at % 2 === 1 ? `"\${${nameFor(part)}:?}"` : part && quoted(part)));
  return parts.join('') || "''";
}

function headerWord([name, value]: HeaderLine): string {
  // This is how curl is told to send an empty value.
  if (value === '') return quoted(`${name};`);
  return withVariable(`${name}: ${value}`, variableFor(name));
}

function variableFor(header: string): string {
  return /^authorization$/i.test(header) ? 'TOKEN' : `MCP_${header.toUpperCase().replace(/\W/g, '_')}`;
}

function isNeeded([name, value]: HeaderLine, url: string): boolean {
  if (name.toLowerCase() === 'host') return /^\w+:\/\/(?:[^/]*@)?([^/?#]*)/.exec(url)?.[1] !== value;
  return !LEFT_OUT.test(name);
}

interface Reproduction {
  /** The command in parts, between which a line may be continued. */
  parts: string[];
  /** What has to be set or known first. */
  note?: string;
}

/** A shell command that sends the request again, unless the evidence does not hold all of it. */
function reproduction({ transport, request, exchange }: Evidence, other?: Evidence): Reproduction | undefined {
  const { method, url, headers, body } = request;
  if (isClipped(body)) return undefined;
  if (transport === 'stdio') {
    if (body === '') return undefined;
    // A process keeps state, so the line that came just before may be what sets the fault up.
    const lines =
      other?.exchange === exchange - 1 && !isClipped(other.request.body) ? [other.request.body, body] : [body];
    const words = lines.filter(Boolean).map((line) => withVariable(line.trimEnd(), 'BODY_SECRET'));
    const parts = [`printf '%s\\n' ${words.join(' ')}`, '| $SERVER'];
    return { parts, note: `Set SERVER to the server's command. ${noteFor(parts.join(' ')) ?? ''}`.trim() };
  }
  if (!/^https?:\/\//i.test(url)) return undefined;
  const has = (name: string): boolean => headers.some((line) => line[0].toLowerCase() === name);
  // Left alone, curl would add these two, and a request that lacked one would no longer lack it.
  const withheld = [...(has('accept') ? [] : ['Accept:']), ...(has('content-type') || !body ? [] : ['Content-Type:'])];
  const isImplied = method === (body ? 'POST' : 'GET');
  const sent = headers.filter((line) => isNeeded(line, url));
  const parts = [
    `curl -sSigN -m 10 ${isImplied ? '' : `-X ${quoted(method)} `}${withVariable(url, 'URL_SECRET')}`,
    ...[...sent.map(headerWord), ...withheld].map((word) => `-H ${word}`),
    ...(body ? [`--data-raw ${withVariable(body, 'BODY_SECRET')}`] : []),
  ];
  return { parts, note: noteFor(parts.join(' ')) };
}

function noteFor(command: string): string | undefined {
  const variables = new Set([...command.matchAll(/"\$\{([A-Z_\d]+):\?\}"/g)].map(([, name]) => name));
  const session = variables.delete('SESSION') ? ['SESSION to a session id such as the finding describes'] : [];
  const secrets = variables.size > 0 ? [`${[...variables].join(', ')} to what was redacted`] : [];
  const needs = [...session, ...secrets];
  return needs.length > 0 ? `Set ${needs.join(', and ')}.` : undefined;
}

/** The command on as few continued lines as fit. A part is never split, so it still pastes into a shell. */
function commandText({ parts, note }: Reproduction, width: number): string {
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + part.length + 3 <= width) lines[lines.length - 1] = `${last} ${part}`;
    else lines.push(last === undefined ? part : `  ${part}`);
  }
  return `${note ? `# ${note}\n` : ''}${lines.join(' \\\n')}`;
}

export function findingCommand(evidence: readonly Evidence[], width: number): string | undefined {
  const found = evidence[0] && reproduction(evidence[0], evidence[1]);
  return found && commandText(found, width);
}
