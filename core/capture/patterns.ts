import { STRING_CONTENT } from './json-in-text.ts';
import { isDistinctive, isPlaceholder, percentDecoded, REDACTED } from './secrets.ts';

const SECRET_NAME =
  '(?:(?<!progress)token|secret|passw(?:or)?d|passphrase|(?:api|access|private|secret)[_-]?key|authorization|(?<![a-z])(?:auth|creds?)(?![a-z])|cookie|credentials?|code_verifier)';
const SESSION_NAME = 'session[_-]?id';
const NAME = `(${SECRET_NAME}|${SESSION_NAME})`;

const ANY_HINT = new RegExp(`${NAME}|[?&](?:key|sig)|bearer |eyJ|@|sk-|gh[pousr]_|github_pat_|xox|AKIA`, 'i');
const JSON_FIELD = new RegExp(String.raw`${NAME}("\s*:\s*")(${STRING_CONTENT})`, 'gi');
/** The same inside a JSON string, as in a tool's text result. */
const NESTED_FIELD = new RegExp(
  String.raw`${NAME}(\\"\s*:\s*\\")((?:[^"\\]|\\\\(?:\\.|[^"\\])|\\[^"\\]){0,65536})`,
  'gi',
);
/** `token=…`, `API_KEY: …`, `'password': '…'` and `--token …`. No match holds a quote, so JSON stays JSON. */
const ASSIGNMENT = new RegExp(
  String.raw`${NAME}((?:'?[=:] ?'?|(?<=--[\w-]{1,40}) )(?:(?:Bearer|Basic) )?)([^\s"'\\&,;<>(){}]+)`,
  'gi',
);
const BEARER = /\b(Bearer )([\w.~+/-]{8,}=*)(?![\w.~+/=-]|\\?"\w)/gi;
const QUERY_KEY = /(?<=[?&](?:key|sig|signature)=)[^\s"'\\&#]+/gi;
const COOKIE_LINE = /(?<=cookie: ?)[\w.-]+=[^\n"'\\]*/gi;
const USERINFO = /(?<=:\/\/)[^\s/"\\?#]{1,512}(?=@)/g;
const WELL_KNOWN =
  /(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?:sk-|gh[pousr]_|github_pat_|xox[a-z]-|AKIA)[\w-]{16,})/g;

const IS_SESSION_NAME = new RegExp(`^${SESSION_NAME}$`, 'i');
const IS_SECRET_NAME = new RegExp(`${SECRET_NAME}|(?:^|[_-])(?:key|jwt|sig|signature|session)(?:$|[_-])`, 'i');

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
  const field = (_: string, name: string, between: string, value: string): string =>
    name + between + (isSessionName(name) ? finder.session(value) : hide(value));
  return text
    .replace(JSON_FIELD, field)
    .replace(NESTED_FIELD, field)
    .replace(COOKIE_LINE, (line) => line.replace(/(?<==)[^;\s]+/g, hide))
    .replace(QUERY_KEY, hide)
    .replace(ASSIGNMENT, (whole, name: string, between: string, value: string) =>
      // After a colon it may be prose, as in "Invalid token: expired".
      /=|'|Bearer|Basic|^ /.test(between) || isDistinctive(value) ? field(whole, name, between, value) : whole,
    )
    .replace(BEARER, (whole, scheme: string, value: string) => (isDistinctive(value) ? scheme + hide(value) : whole))
    .replace(USERINFO, hide)
    .replace(WELL_KNOWN, (value) => (isDistinctive(value) ? hide(value) : value));
}
