import { STRING_CONTENT } from './json-in-text.ts';
import { isDistinctive, isPlaceholder, percentDecoded, REDACTED } from './secrets.ts';

const KEY_NAME =
  '(?:api|access|private|secret|signing|encryption|account|subscription|licen[cs]e|master|admin|app|auth)[_-]?key(?:[_-]?base)?';
/** These are also parts of other words, and `PWD` is also a shell's folder. */
const SHORT_NAME = String.raw`(?<![a-z])(?:auth|creds?|pass|jwt|pwd(?!\W{1,5}\/))(?![a-z])`;
const SECRET_NAME = `(?:(?<!progress)token|secret|passw(?:or)?d|passphrase|${KEY_NAME}|authorization|${SHORT_NAME}|cookie|credentials?|code_verifier|client_assertion)`;
const SESSION_NAME = 'session[_-]?id';
const NAME = `(${SECRET_NAME}|${SESSION_NAME})`;

const KEY_PREFIX = 'sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|ntn_';
const QUERY_NAME = '[?&](?:key|sig|(?:x-\\w+-)?signature)=';

const ANY_HINT = new RegExp(`${NAME}|${QUERY_NAME}|code=|bearer |basic |eyJ|@|curl |-----BEGIN|${KEY_PREFIX}`, 'i');
const JSON_FIELD = new RegExp(String.raw`${NAME}("\s*:\s*")(${STRING_CONTENT})`, 'gi');
/** The same inside a JSON string, as in a tool's text result. */
const NESTED_FIELD = new RegExp(
  String.raw`${NAME}(\\"\s*:\s*\\")((?:[^"\\]|\\\\(?:\\.|[^"\\])|\\[^"\\]){0,65536})`,
  'gi',
);
/** `"tokens": […]`, at any depth of quoting. Its items may be a tokenizer's words, so only distinctive ones go. */
const SECRET_LIST = new RegExp(String.raw`(${SECRET_NAME}s?\\{0,7}"\s{0,8}:\s{0,8}\[)([^[\]{}]{1,16384})`, 'gi');
const LIST_ITEM = /(?<=")[\w.~+/=-]+(?=\\{0,7}")/g;
const CURL_LOGIN = /((?:-u|--user)(?<=curl [^\n]{1,512})[ =]\\{0,7}['"]?[\w.@+-]{0,256}:)([^\s"'\\]+)/g;
/** `token=…`, `API_KEY: …`, `'password': '…'` and `--token …`. No match holds a quote, so JSON stays JSON. */
const ASSIGNMENT = new RegExp(
  String.raw`${NAME}((?:'?[=:] ?'?|(?<=--[\w-]{1,40}) )(?:(?:Bearer|Basic) )?)([^\s"'\\&,;<>(){}]+)`,
  'gi',
);
/** `API_KEY="…"` and `password = '…'`. A quote that ends a JSON string is followed by a mark, and starts no value. */
const QUOTED_ASSIGNMENT = new RegExp(
  String.raw`${NAME}('? ?[=:] ?\\{0,7}['"])((?![\s,:\]}])[^"'\\\n]{1,200})(?=\\{0,7}['"])`,
  'gi',
);
const SCHEME = /\b((?:Bearer|Basic) )([\w.~+/-]{8,}=*)(?![\w.~+/=-]|\\?"\w)/gi;
/** A short `code` is an error's, and a long one is OAuth's. */
const QUERY_KEY = new RegExp(String.raw`(${QUERY_NAME}|(?:^|[?&])code=(?=[\w.~%/-]{12}))([^\s"'\\&#]+)`, 'gi');
const PRIVATE_KEY = /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[\w+/=\s\\]{1,16384}/g;
/** It goes line by line, so that a text keeps its lines and its escapes. */
const KEY_LINE = /\\{1,8}[^\\/]|((?:[\w+/=]|\\{1,8}\/){1,4096})/g;
const COOKIE_LINE = /(?<=cookie: ?)[\w.-]+=[^\n"'\\]*/gi;
const USERINFO = /(?<=:\/\/)[^\s/"\\?#]{1,512}(?=@)/g;
const WELL_KNOWN = new RegExp(
  String.raw`(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?:${KEY_PREFIX})[\w-]{16,})`,
  'g',
);

const IS_SESSION_NAME = new RegExp(`^${SESSION_NAME}$`, 'i');
const IS_SECRET_NAME = new RegExp(`${SECRET_NAME}|(?:^|[_-])(?:key|pat|sig|signature|session)(?:$|[_-])`, 'i');

export const isSessionName = (name: string): boolean => IS_SESSION_NAME.test(name);
export const isSecretName = (name: string): boolean => IS_SECRET_NAME.test(name);

export interface Finder {
  secret(value: string): void;
  /** Gives the alias. */
  session(id: string): string;
}

/** Erases what its name or its shape gives away as a secret, and tells the finder, so that echoes can go too. */
export function erasePatterns(text: string, finder: Finder): string {
  if (!ANY_HINT.test(text)) return text;
  const hide = (value: string): string => {
    if (value === '' || isPlaceholder(value)) return value;
    const decoded = value.includes('%') ? percentDecoded(value) : value;
    for (const secret of new Set([value, decoded, decoded.slice(decoded.indexOf(':') + 1)])) finder.secret(secret);
    return REDACTED;
  };
  const hideDistinctive = (value: string): string => (isDistinctive(value) ? hide(value) : value);
  const hideAfter = (_: string, name: string, value: string): string => name + hide(value);
  const field = (_: string, name: string, between: string, value: string): string =>
    name + between + (isSessionName(name) ? finder.session(value) : hide(value));
  return text
    .replace(PRIVATE_KEY, (key) => key.replace(KEY_LINE, (whole, line?: string) => (line ? REDACTED : whole)))
    .replace(JSON_FIELD, field)
    .replace(NESTED_FIELD, field)
    .replace(COOKIE_LINE, (line) => line.replace(/(?<==)[^;\s]+/g, hide))
    .replace(SECRET_LIST, (_, name: string, items: string) => name + items.replace(LIST_ITEM, hideDistinctive))
    .replace(QUERY_KEY, hideAfter)
    .replace(CURL_LOGIN, hideAfter)
    .replace(QUOTED_ASSIGNMENT, field)
    .replace(ASSIGNMENT, (whole, name: string, between: string, value: string) =>
      // After a colon it may be prose, as in "Invalid token: expired".
      /=|'|Bearer|Basic|^ /.test(between) || isDistinctive(value) ? field(whole, name, between, value) : whole,
    )
    .replace(SCHEME, (_, scheme: string, value: string) => scheme + hideDistinctive(value))
    .replace(USERINFO, hide)
    .replace(WELL_KNOWN, hideDistinctive);
}
