import type { KeyPath, Mistake } from './yaml.ts';

const REFERENCE = /\$(\$?)\{([A-Za-z_]\w*)\}/g;
/** The lab sets these for each command that it starts. */
const SET_BY_THE_LAB = ['PORT', 'MCP_URL'];

/** The variables of the environment that some text or value refers to. */
export function namesIn(value: unknown): string[] {
  return [...(JSON.stringify(value) ?? '').matchAll(REFERENCE)].flatMap(([, escaped, name = '']) =>
    escaped || SET_BY_THE_LAB.includes(name) ? [] : [name],
  );
}

/** Resolves `${VAR}` across one lab file, and remembers the values so that they can be kept out of every output. */
export class Variables {
  readonly values = new Set<string>();
  readonly mistakes: Mistake[] = [];
  readonly #environment: NodeJS.ProcessEnv | undefined;

  /** With no environment, references stay as they are written. */
  constructor(environment: NodeJS.ProcessEnv | undefined) {
    this.#environment = environment;
  }

  #lookUp(name: string, path: KeyPath): string {
    const value = this.#environment?.[name];
    if (value) this.values.add(value);
    else this.mistakes.push({ path, message: `The variable ${name} is ${value === '' ? 'empty' : 'not set'}.` });
    return value ?? '';
  }

  /** Replaces the references in every string of a value. `$${VAR}` stands for the text `${VAR}`. */
  expand<T>(value: T, path: KeyPath): T {
    if (this.#environment === undefined) return value;
    if (typeof value === 'string') {
      return value.replace(REFERENCE, (whole, escaped, name) => {
        if (escaped) return whole.slice(1);
        return name === 'PORT' && path.includes('env') ? whole : this.#lookUp(name, path);
      }) as T;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item, index) => this.expand(item, [...path, index])) as T;
    const entries = Object.entries(value).map(([key, item]) => [key, this.expand(item, [...path, key])]);
    return Object.fromEntries(entries);
  }

  /** Checks a command's references but leaves them to the shell, so that no value is read as shell syntax. */
  inCommand(command: string, path: KeyPath, env: Record<string, string>): string {
    if (this.#environment === undefined) return command;
    return command.replace(REFERENCE, (whole, escaped, name) => {
      if (escaped) return whole.slice(1);
      if (!SET_BY_THE_LAB.includes(name) && !Object.hasOwn(env, name)) this.#lookUp(name, path);
      return whole;
    });
  }
}
