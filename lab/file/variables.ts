import type { KeyPath, Mistake } from './yaml.ts';

const REFERENCE = /\$(\$?)\{([A-Za-z_]\w*)\}/g;
/** `$NAME` and `${NAME:-default}`, which a shell or Compose would expand and which would be sent here as they are. */
const OTHER_SYNTAX = /(?<=^|[\s:/=])\$[A-Z][A-Z\d_]+(?![\w$])|(?<!\$)\$\{\w+:?[-?+]/;

/** The variables of the environment that some text refers to. */
export function namesIn(text = ''): string[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, escaped, name = '']) => (escaped ? [] : [name]));
}

/** Resolves `${VAR}` across one lab file, and remembers the values so that they can be kept out of every output. */
export class Variables {
  readonly names = new Set<string>();
  readonly values = new Set<string>();
  readonly mistakes: Mistake[] = [];
  readonly #environment: NodeJS.ProcessEnv | undefined;

  /** With no environment, references stay as they are written. */
  constructor(environment: NodeJS.ProcessEnv | undefined) {
    this.#environment = environment;
  }

  /** Notes the references but for the `given` ones, which the lab supplies itself. Those stay, and all do `forShell`. */
  #resolve(text: string, path: KeyPath, given: readonly string[], forShell = false): string {
    const names = namesIn(text).filter((name) => !given.includes(name));
    for (const name of names) this.names.add(name);
    const environment = this.#environment;
    if (environment === undefined) return text;
    for (const name of names) {
      const value = environment[name];
      if (value) this.values.add(value);
      else this.mistakes.push({ path, message: `The variable ${name} is ${value === '' ? 'empty' : 'not set'}.` });
    }
    return text.replace(REFERENCE, (whole, escaped, name) => {
      if (escaped) return whole.slice(1);
      return forShell || given.includes(name) ? whole : (environment[name] ?? '');
    });
  }

  /** Replaces the references in every string of a value. `$${VAR}` stands for the text `${VAR}`. */
  expand<T>(value: T, path: KeyPath, given: readonly string[] = []): T {
    if (typeof value === 'string') {
      // A tool's arguments are free text, in which `$AAPL` is no slip.
      if (path[0] !== 'call' && OTHER_SYNTAX.test(value)) {
        this.mistakes.push({ path, message: `Write a variable as \${NAME}, with braces and no default.` });
      }
      return this.#resolve(value, path, given) as T;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item, index) => this.expand(item, [...path, index], given)) as T;
    const entries = Object.entries(value).map(([key, item]) => [key, this.expand(item, [...path, key], given)]);
    return Object.fromEntries(entries);
  }

  /** Checks a command's references but leaves them to the shell, so that no value is read as shell syntax. */
  inCommand(command: string, path: KeyPath, given: readonly string[] = []): string {
    return this.#resolve(command, path, given, true);
  }
}
