import { erasePatterns, isSecretName } from './patterns.ts';
import { isDistinctive, percentDecoded } from './secrets.ts';

type Named = [name: string, value: string | undefined];

/** Whatever stands under such a name is a secret, however short. */
const CREDENTIAL_NAME = /(?:token|secret|passw(?:or)?d|key|credentials?|[_-]pass|[_-]pwd|[_-]pat|webhook(?:_url)?)$/i;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)@/;
/** On the wire a bare `key` is usually data, but in a server's configuration it is a credential. */
const JSON_KEY = /(?<=key"\s{0,8}:\s{0,8}")[^"\\]+/gi;

/** The secrets inside a longer value, such as a database's URL or a header. */
function secretsWithin(value: string): string[] {
  const found: string[] = value.match(JSON_KEY) ?? [];
  erasePatterns(value, { secret: (secret) => found.push(secret), session: (id) => id });
  const password = URL_PASSWORD.exec(value)?.[1];
  return [...found.filter(isDistinctive), ...(password ? [password, percentDecoded(password)] : [])];
}

/** The secrets that a stdio server is given, in its arguments, its own variables and those that it inherits. */
export function commandSecrets(
  args: readonly string[],
  env: Record<string, string | undefined>,
  inherited: Record<string, string | undefined>,
): string[] {
  const options = args.map((word, position): Named => {
    const [name = '', value] = word.split(/=(.*)/s);
    return [name.replace(/^-+/, ''), value ?? (word.startsWith('-') ? args[position + 1] : undefined)];
  });
  const own = [...options, ...Object.entries(env)].filter(([name]) => isSecretName(name) || CREDENTIAL_NAME.test(name));
  // A shell's variables hold paths and short words under names such as SSH_AUTH_SOCK and XDG_SESSION_TYPE.
  const around = Object.entries(inherited).filter(
    ([name, value = '']) => CREDENTIAL_NAME.test(name) || (isSecretName(name) && /^[^/].{9}/.test(value)),
  );
  const values = [...args, ...Object.values(env), ...Object.values(inherited)];
  return [
    ...[...own, ...around].flatMap(([, value]) => value || []),
    ...values.flatMap((value) => secretsWithin(value ?? '')),
  ];
}
