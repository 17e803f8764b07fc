/** A map that keeps only its most recently used entries, so that abandoned ones cannot fill the memory. */
export class Recent<Value> {
  readonly entries = new Map<string, Value>();
  readonly #limit: number;
  readonly #onEvict: ((value: Value) => void) | undefined;

  constructor(limit: number, onEvict?: (value: Value) => void) {
    this.#limit = limit;
    this.#onEvict = onEvict;
  }

  use(key: string): Value | undefined {
    const value = this.entries.get(key);
    if (value !== undefined) this.keep(key, value);
    return value;
  }

  keep(key: string, value: Value): void {
    this.entries.delete(key);
    this.entries.set(key, value);
    if (this.entries.size <= this.#limit) return;
    const [oldestKey, oldest] = this.entries.entries().next().value as [string, Value];
    this.entries.delete(oldestKey);
    this.#onEvict?.(oldest);
  }
}

const MAX_SESSIONS = 2000;

export function sessionStore<Transport extends { close(): Promise<void> }>(): Recent<Transport> {
  return new Recent(MAX_SESSIONS, (transport) => void transport.close());
}
