import { sleep } from 'k6';
import exec from 'k6/execution';
import { endSession, type Session } from '../../core/requests.ts';
import { paramsFor, type Response, type Sent, transmit } from './http.ts';
import { counter, record } from './tally.ts';

const LONGEST_WAIT_SECONDS = 10;
/** Without affinity, a DELETE is repeated until it reaches the session's instance, or has missed this often in a row. */
const MOST_MISSES = 60;

let pausedUntil = 0;
let misses = 0;
let hasSeenFailure = false;

/** Stops this VU for as long as a 429 asks. */
export function respectLimit({ headers }: Response): void {
  const asked = headers['Retry-After'] ?? '';
  const until = /^\d+$/.test(asked) ? Date.now() + Number(asked) * 1000 : Date.parse(asked);
  pausedUntil = Math.max(until || 0, Date.now() + 1000);
}

/** Waits a little, and says so, while a 429 holds. */
export function isPaused(): boolean {
  if (pausedUntil <= Date.now()) return false;
  sleep(Math.min(1, (pausedUntil - Date.now()) / 1000));
  return true;
}

export function noteOpened(session: Session): void {
  record({ type: 'session', vu: exec.vu.idInTest, session });
}

export function noteFailure(): void {
  hasSeenFailure = true;
}

const deletions = new Map<string, { draft: Sent['draft']; params: ReturnType<typeof paramsFor> }>();

function sendDelete({ version, id }: Session): Sent {
  let built = deletions.get(version);
  if (built === undefined) {
    const draft = endSession({ version });
    built = { draft, params: paramsFor(draft) };
    deletions.set(version, built);
  }
  return transmit(built.draft, built.params, id);
}

/** Ends a session, and adds what it sent to the conversation. None of that counts as load. */
export function end(session: Session, conversation: Sent[]): void {
  const deadline = Date.now() + LONGEST_WAIT_SECONDS * 1000;
  while (Math.max(pausedUntil, Date.now()) < deadline) {
    while (isPaused());
    const sent = sendDelete(session);
    const { status } = sent.response;
    conversation.push(sent);
    if (status >= 200 && status < 300) {
      misses = 0;
      return;
    }
    // A 405 comes from a server that lets no client end a session, or from a stateless instance in the same pool.
    const isMiss = status === 404 || status === 400 || (status === 405 && hasSeenFailure);
    if (status === 429) respectLimit(sent.response);
    else if (!isMiss || ++misses > MOST_MISSES) break;
  }
  counter('a session could not be ended', true, { of: 'unended' })();
}
