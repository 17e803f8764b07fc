import { asObject, parseJson } from '../jsonrpc.ts';

const START = /\bJSONRPC(?:Request|Response|Notification|Error)\(|\{\s*'?(?:jsonrpc|method|id|result|error)'?: /g;
const QUOTED = ["'", '"', '`'].map((quote) => String.raw`${quote}[^\n]*?${quote}(?<=[^\\](?:\\\\)*.)`).join('|');
/** A string, a part that the printer left out, a key, a class, a bracket or other mark, or a plain value. */
const TOKEN = new RegExp(
  String.raw`\s*(?:(${QUOTED})|(\[(?:Object|Array)\]|\[length\]: \d+|\.\.\. \d+ more \w+)|([A-Za-z_$][\w$]*)[=:]|(\w+\()|([{}[\](),:+])|([\w.-]+))`,
  'y',
);
const AS_JSON = new Map(Object.entries({ None: 'null', undefined: 'null', True: 'true', False: 'false', ')': '}' }));
/** Both printers escape a backslash, as JSON does, but differ from it on quotes and bytes. */
const ESCAPES = new Map(Object.entries({ "\\'": "'", '\\`': '`', '"': '\\"', '\\x': '\\u00', '\\U': 'U' }));

const jsonString = (quoted: string): string =>
  `"${quoted.slice(1, -1).replace(/\\.|"/g, (part) => ESCAPES.get(part) ?? part)}"`;

interface Translation {
  json: string;
  end: number;
  isWhole: boolean;
}

function translated(text: string, start: number): Translation {
  const parts: string[] = [];
  let [end, depth, isWhole] = [start, 0, true];
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(text); token; token = depth > 0 ? TOKEN.exec(text) : null) {
    const [, quoted, leftOut, key, className, mark = '', plain] = token;
    end = TOKEN.lastIndex;
    if (leftOut) isWhole = false;
    if (className || mark === '{' || mark === '[') depth++;
    else if (/[}\])]/.test(mark)) depth--;
    const word = plain ?? mark;
    // Node breaks a long string into lines, with a plus between them.
    if (quoted && parts.at(-1) === '+')
      parts.splice(-2, 2, parts.at(-2)?.slice(0, -1) ?? '', jsonString(quoted).slice(1));
    else if (quoted) parts.push(jsonString(quoted));
    else if (key) parts.push(`"${key}":`);
    else parts.push(leftOut ? '{}' : className ? '{' : (AS_JSON.get(word) ?? word));
  }
  // Python prints the members that it does not send.
  return { json: parts.join('').replace(/,"(?:params|data)":null(?=[,}])/g, ''), end, isWhole };
}

/**
 * Rewrites as JSON the messages that Python's repr or Node's console.log printed. One with parts left out is dropped,
 * unless it is of the handshake, where only the inside of a capability is lost.
 */
export function withPrintedAsJson(text: string): string {
  let rewritten = '';
  let done = 0;
  START.lastIndex = 0;
  for (let start = START.exec(text); start; start = START.exec(text)) {
    const { json, end, isWhole } = translated(text, start.index);
    START.lastIndex = Math.max(START.lastIndex, end);
    if (asObject(parseJson(json))?.jsonrpc === undefined) continue;
    rewritten += text.slice(done, start.index) + (isWhole || json.includes('"protocolVersion"') ? json : '');
    done = end;
  }
  return rewritten + text.slice(done);
}
