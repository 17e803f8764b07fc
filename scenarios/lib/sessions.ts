import { sleep } from 'k6';
import exec from 'k6/execution';
import { endSession, type Session } from '../../core/requests.ts';
import { paramsFor, type Response, type Sent, transmit } from './http.ts';
import { counter, record } from './tally.ts';

const LONGEST_WAIT_SECONDS = 10;
/** Without affinity, a DELETE has to be repeated until it happens to reach the session's instance. */
const TRIES = { usually: 3, withoutAffinity: 40 };

let pausedUntil = 0;
let lacksAffinity = false;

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

export function noteLostSession(): void {
  lacksAffinity = true;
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
  for (let tried = 0; tried < (lacksAffinity ? TRIES.withoutAffinity : TRIES.usually); tried++) {
    if (Math.max(pausedUntil, Date.now()) > deadline) break;
    while (isPaused());
    const sent = sendDelete(session);
    const { status } = sent.response;
    conversation.push(sent);
    if (status >= 200 && status < 300) return;
    if (status === 429) respectLimit(sent.response);
    else if (status !== 404 && status !== 400) break;
  }
  counter('a session could not be ended', true, { of: 'unended' })();
}
