// The traffic of a plan: clients that stay connected and call, and clients that keep arriving.
import { setTimeout as delay } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { SdkClient } from '../../clients/sdk/clients.ts';
import type { Exchange } from '../../core/exchange.ts';
import { type Abilities, abilitiesOf, lostSince } from './abilities.ts';
import { type Mishap, type Venue, type Visitor, visit } from './visitor.ts';

const POLL_MS = 5;
/** After each change, every connected client calls at least so often. */
export const LEAST_CALLS = 3;
/** After this long a step makes do with the least, so that a slow tool does not stretch it. */
const LONGEST_STEP_MS = 10_000;
/** Each kind of client arrives once for so many of a step's calls. */
const CALLS_PER_ARRIVAL = 240;
const MOST_ARRIVALS = 20;

export interface Outcome {
  kind: 'call' | 'connection';
  client: SdkClient;
  /** The step in which it ended. */
  step: number;
  atMs: number;
  mishap: Mishap | undefined;
}

interface Loop {
  /** How many more times it must run in this step. */
  owes: number;
  isLeaving: boolean;
}

export interface Resident extends Loop {
  visitor: Visitor;
  calls: Outcome[];
  /** The client does one thing at a time, so that each exchange belongs to one attempt. */
  inTurn: LimitFunction;
  abilities?: Abilities;
}

/** Steps are measured in calls, not in time, so that a busy CPU changes no result. */
export class Crowd {
  readonly outcomes: Outcome[] = [];
  readonly residents: Resident[] = [];
  #step = 0;
  readonly #since = performance.now();
  readonly #arrivals: Loop[] = [];
  readonly #running: Promise<unknown>[] = [];
  readonly #attempts = new Set<Promise<unknown>>();
  readonly #clients: readonly SdkClient[];
  readonly #venue: Venue;
  readonly #pauseMs: number;
  /** The calls that the step still wants, from whichever clients. */
  #wanted = 0;
  #wake = Promise.withResolvers<void>();
  #isOver = false;
  #fault: unknown;

  constructor(clients: readonly SdkClient[], venue: Venue, pauseMs: number) {
    this.#clients = clients;
    this.#venue = venue;
    this.#pauseMs = pauseMs;
  }

  get elapsedMs(): number {
    return performance.now() - this.#since;
  }

  /** Sets everyone going without limit, so that the step's changes meet requests in flight. */
  async begin(step: number): Promise<void> {
    const before = this.outcomes.length;
    this.#step = step;
    this.#demand(Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
    await this.#until(() => step === 0 || this.outcomes.length > before);
  }

  /** Tries the fleet as it now stands. One more client of each kind stays, so later steps meet clients from this one. */
  async exercise(calls: number): Promise<void> {
    if (this.#step === 0) for (const client of this.#clients) this.#keepArriving(client);
    this.#demand(0, 0);
    const admissions = this.#clients.map((client) => this.#admit(client));
    this.#running.push(Promise.allSettled(admissions));
    await Promise.all([...admissions, this.settle()]);
    const deadline = this.elapsedMs + LONGEST_STEP_MS;
    // Calls that met the changes count too, for up to half of the step.
    const made = this.outcomes.filter(({ kind, step }) => kind === 'call' && step === this.#step).length;
    const left = Math.max(calls - made, calls / 2);
    this.#demand(this.#present().length > 0 ? left : 0, Math.min(Math.ceil(calls / CALLS_PER_ARRIVAL), MOST_ARRIVALS));
    await this.#until(() => {
      if (this.elapsedMs > deadline) this.#wanted = 0;
      return this.#wanted <= 0 && [...this.#arrivals, ...this.#present()].every(({ owes }) => owes <= 0);
    });
    await this.settle();
  }

  /** Waits for the calls and connections that are under way. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.#attempts);
  }

  /** The clients whose sessions those replies issued say goodbye, each between two calls. */
  async dismiss(isAmong: (issuer: Exchange) => boolean): Promise<void> {
    await this.settle();
    const leaving = this.#present().filter(({ visitor: { seen } }) => seen.issuer && isAmong(seen.issuer));
    await Promise.all(leaving.map((resident) => this.#leave(resident)));
  }

  /** What the first clients to connect could do then, and cannot now. One whose calls fail is stranded instead. */
  async lostAbilities(): Promise<[SdkClient, string[]][]> {
    const first = this.#present().filter(
      ({ abilities, calls }) => (this.#step === 0 || abilities) && !calls.at(-1)?.mishap,
    );
    return Promise.all(
      first.map(async (resident): Promise<[SdkClient, string[]]> => {
        const now = await resident.inTurn(() => abilitiesOf(resident.visitor, this.#venue, resident.abilities));
        resident.abilities ??= now;
        return [resident.visitor.client, lostSince(resident.abilities, now)];
      }),
    );
  }

  async close(): Promise<void> {
    this.#isOver = true;
    this.#wake.resolve();
    await Promise.all(this.#running);
    await Promise.allSettled(this.#present().map((resident) => this.#leave(resident)));
  }

  #demand(calls: number, arrivals: number): void {
    this.#wanted = calls;
    for (const resident of this.residents) resident.owes = calls > 0 ? LEAST_CALLS : 0;
    for (const loop of this.#arrivals) loop.owes = arrivals;
    this.#wake.resolve();
    this.#wake = Promise.withResolvers();
  }

  async #until(isDone: () => boolean): Promise<void> {
    while (!isDone()) {
      await delay(POLL_MS, undefined, { signal: this.#venue.signal });
      if (this.#fault !== undefined) throw this.#fault;
    }
  }

  #present(): Resident[] {
    return this.residents.filter(({ isLeaving }) => !isLeaving);
  }

  #leave(resident: Resident): Promise<void> {
    resident.isLeaving = true;
    return resident.inTurn(resident.visitor.leave);
  }

  #repeat(loop: Loop, isWanted: () => boolean, work: () => Promise<unknown>): void {
    const run = async (): Promise<void> => {
      while (!this.#isOver && !loop.isLeaving) {
        if (loop.owes <= 0 && !isWanted()) await this.#wake.promise;
        else {
          loop.owes--;
          await this.#track(work());
          await delay(this.#pauseMs, undefined, { signal: this.#venue.signal });
        }
      }
    };
    this.#running.push(
      run().catch((error) => {
        this.#fault ??= error;
      }),
    );
  }

  #track<Result>(attempt: Promise<Result>): Promise<Result> {
    this.#attempts.add(attempt);
    return attempt.finally(() => this.#attempts.delete(attempt));
  }

  #keepArriving(client: SdkClient): void {
    const loop = { owes: 0, isLeaving: false };
    this.#arrivals.push(loop);
    this.#repeat(
      loop,
      () => false,
      () => this.#arrive(client).then((visitor) => visitor?.leave()),
    );
  }

  async #admit(client: SdkClient): Promise<void> {
    const visitor = await this.#arrive(client);
    if (visitor === undefined) return;
    const resident: Resident = { visitor, calls: [], inTurn: pLimit(1), owes: 0, isLeaving: false };
    this.residents.push(resident);
    const call = async (): Promise<void> => {
      if (!resident.isLeaving) resident.calls.push(await this.#record('call', client, visitor.call));
    };
    this.#repeat(
      resident,
      () => this.#wanted > 0,
      () => {
        this.#wanted--;
        return resident.inTurn(call);
      },
    );
  }

  async #record(kind: Outcome['kind'], client: SdkClient, work: () => Promise<Mishap | undefined>): Promise<Outcome> {
    const atMs = this.elapsedMs;
    const outcome = { kind, client, atMs, mishap: await work(), step: this.#step };
    this.outcomes.push(outcome);
    return outcome;
  }

  /** Gives the client if it got in. */
  async #arrive(client: SdkClient): Promise<Visitor | undefined> {
    const visitor = await visit(client, this.#venue);
    let isIn = false;
    try {
      isIn = (await this.#record('connection', client, visitor.arrive)).mishap === undefined;
      return isIn ? visitor : undefined;
    } finally {
      if (!isIn) await visitor.leave();
    }
  }
}
