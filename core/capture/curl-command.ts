import { Command } from 'commander';
import { parse } from 'shell-quote';
import { encodeBase64 } from '../base64.ts';
import { messageOf, UsageError } from '../errors.ts';
import type { HeaderLine, Unseen, WireRequest } from '../exchange.ts';
import { headerValue } from '../headers.ts';
import { messagesIn } from '../jsonrpc.ts';

export interface CurlRequest {
  request: WireRequest;
  unseen: Unseen[];
}

const DATA = ['-d, --data', '--data-raw', '--data-binary', '--data-ascii', '--json'];
const WITH_VALUE = [
  ...['-X, --request', '-H, --header', '-u, --user', '-b, --cookie', '-A, --user-agent', '-K, --config'],
  ...['--oauth2-bearer', '--url', '-x, --proxy', '-e, --referer', '-o, --output', '-D, --dump-header'],
  ...['-w, --write-out', '-m, --max-time', '--connect-timeout', '--resolve', '--retry', '--cacert', '-c, --cookie-jar'],
];
/** Declared so that they can be bundled with the options above, as in `-sSH`. */
const SWITCHES = [...'sSivNLkgf46'];
const MOST_WORDS = 1000;
const CONTINUED = /[\\^`][ \t]*\n/g;
/** What bash, zsh, PowerShell and cmd print before the later lines of a command. */
const LATER_PROMPT = /(?<=\n)(?:>>?|d?quote>|More\?) /g;
/** A quoted or escaped part, a continued line, or an ordinary character: anything but a bare line break. */
const COMMAND =
  /^(?:[\\^`][ \t]*\n|\^.|\$'(?:[^'\\]|\\.)*'|'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|\\.|\n(?=[ \t]+-)|[^\n'"\\^`$]+|[^\n])*/s;
const HERE_DOCUMENT = /<<-? ?['"]?(\w+)['"]?/;
const VARIABLE = /\$[\w({]/;

/** The command as a POSIX shell spells it: cmd escapes with a caret, and PowerShell with a backtick. */
function posixSpelling(command: string): string {
  const line = command.replace(LATER_PROMPT, '').replace(CONTINUED, ' ');
  if (line.includes(' ^"')) return line.replace(/\^(.)/g, '$1');
  if (line.includes('{`"')) return line.replaceAll('`"', '\\"');
  return /['"]/.test(line) ? line : line.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** The words after `curl`, and whether its output goes through another program. */
function wordsOf(command: string): { words: string[]; isPiped: boolean } {
  try {
    const parsed = parse(posixSpelling(command), (name) => `$${name}`);
    const end = parsed.findIndex((word) => typeof word === 'object' && 'op' in word && /^[|;]|&&/.test(word.op));
    const words = parsed
      .slice(1, end < 0 ? undefined : end)
      .flatMap((word) => (typeof word === 'string' ? [word] : 'pattern' in word ? [word.pattern] : []));
    return { words, isPiped: parsed.some((word) => typeof word === 'object' && 'op' in word && word.op === '|') };
  } catch (error) {
    throw new UsageError(`A curl command in it cannot be read: ${messageOf(error).split(':')[0]}.`);
  }
}

function optionsOf(words: string[]): { values: Record<string, string[] | undefined>; operands: string[] } {
  if (words.length > MOST_WORDS) throw new UsageError(`A curl command in it has more than ${MOST_WORDS} words.`);
  const curl = new Command().exitOverride().configureOutput({ outputError: () => {} });
  for (const flags of [...DATA, ...WITH_VALUE]) {
    curl.option(`${flags} <value>`, '', (value, earlier: string[] = []) => [...earlier, value]);
  }
  for (const letter of SWITCHES) curl.option(`-${letter}`);
  try {
    const { operands, unknown } = curl.parseOptions(words);
    return { values: curl.opts(), operands: [...operands, ...unknown].filter((word) => !word.startsWith('-')) };
  } catch {
    throw new UsageError('A curl command in it is cut short: its last option has no value.');
  }
}

export function headerLineOf(line: string): HeaderLine {
  const [name = '', value = ''] = line.split(/(?<!^)[:;](.*)/s);
  return [name.trim(), value.trim()];
}

/** With what curl adds by itself. `Name:` takes a header away, and `Name;` sends it empty. */
function headersOf(values: Record<string, string[] | undefined>, hasBody: boolean): HeaderLine[] {
  const given = values.header ?? [];
  const named = given.map(headerLineOf);
  const user = values.user?.[0];
  const bearer = values.oauth2Bearer?.[0];
  const form = values.json ? 'application/json' : 'application/x-www-form-urlencoded';
  const implied = {
    'User-Agent': values.userAgent?.[0] ?? 'curl',
    Accept: values.json ? form : '*/*',
    'Content-Type': hasBody ? form : undefined,
    Authorization: user ? `Basic ${encodeBase64(user)}` : bearer && `Bearer ${bearer}`,
    Cookie: values.cookie?.[0],
  };
  return [
    ...named.filter((_, at) => !/^[^:]*:\s*$|^@/.test(given[at] ?? '')),
    ...Object.entries(implied).filter(
      (line): line is HeaderLine => !!line[1] && headerValue(named, line[0]) === undefined,
    ),
  ];
}

/** Reads the curl command that a text starts with, and gives the text that follows it. */
export function readCurlCommand(text: string): CurlRequest & { output: string } {
  const command = COMMAND.exec(text)?.[0] ?? '';
  const marker = HERE_DOCUMENT.exec(command)?.[1];
  const rest = text.slice(command.length);
  const [document, output = ''] = marker ? rest.split(new RegExp(`\\n(?:> )?${marker}$(.*)`, 'ms')) : [undefined, rest];
  const { words, isPiped } = wordsOf(command);
  const { values, operands } = optionsOf(words);
  const data = [values.data, values.dataRaw, values.dataBinary, values.dataAscii, values.json].flatMap(
    (list) => list ?? [],
  );
  const typed = data[0] === '@-' && document ? document.replace(LATER_PROMPT, '').trim() : data.join('&');
  // Windows PowerShell hands a backslash on to curl.exe, which takes it as an escape.
  const body = /^\{\s*\\"/.test(typed) ? typed.replaceAll('\\"', '"') : typed;
  const address =
    values.url?.[0] ??
    operands.find((word) => /^https?:\/\//i.test(word)) ??
    operands.find((word) => /[.:/$]/.test(word)) ??
    '';
  const headers = headersOf(values, data.length > 0);

  const isBodyHidden = messagesIn(body).length === 0 && (/^@|\.\.\.|…/.test(body) || VARIABLE.test(body));
  const areHeadersHidden =
    values.config !== undefined ||
    operands.some((word) => word !== address && /^(?:\$|\.\.\.|…)/.test(word)) ||
    (values.header ?? []).some((line) => /^[@$]|^(?:accept|mcp-(?!session))[^:]*:.*\$/i.test(line));
  return {
    request: {
      method: values.request?.at(-1)?.toUpperCase() ?? (data.length > 0 ? 'POST' : 'GET'),
      url: /^\w+:\/\/|^\$/.test(address) ? address : `http://${address}`,
      headers,
      body: isBodyHidden ? '' : body,
    },
    unseen: [
      ...(isBodyHidden ? ['request-body' as const] : []),
      ...(areHeadersHidden ? ['request-headers' as const] : []),
      ...(isPiped ? ['reply-headers' as const] : []),
    ],
    output,
  };
}
