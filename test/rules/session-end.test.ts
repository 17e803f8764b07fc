import { expect, test } from 'vitest';
import { decodeTrace } from '../../core/decode.ts';
import { judge } from '../../core/judge.ts';
import { endSession } from '../../core/requests.ts';
import { handshake, ping, ready } from '../support/fleet-traces.ts';
import { exchange, inOrder } from '../support/traces.ts';

test.each([
  ['straight after a request that worked is advice', 0, ['session/end']],
  ['after an hour of silence may be expiry', 3_600_000, []],
])('a bare 404 to DELETE %s', (_, idleMs, found) => {
  const ending = exchange(endSession({ version: '2025-11-25', id: 'a' }), { status: 404 });
  const trace = inOrder(handshake('a'), ready('a'), ping('a'), ending);
  trace.at(-1).startedAt += idleMs;
  expect(judge(decodeTrace(trace)).findings.map(({ rule }) => rule)).toEqual(found);
});
