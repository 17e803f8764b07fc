import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { decodeTrace } from '../../core/decode.ts';
import type { Exchange, Unseen } from '../../core/exchange.ts';
import { judge } from '../../core/judge.ts';
import { resultOf } from '../../core/probe/result.ts';
import { probeSchema } from '../../core/results/probe.ts';
import { SERVER_RULES } from '../../core/rules/server/index.ts';
import { mutant } from '../support/mutant.ts';
import { sharedBuilds } from '../support/servers.ts';
import { ECHO, probed } from './support.ts';

const urlOf = sharedBuilds();
const SEEDED = { seed: 1, numRuns: 100, endOnFailure: true };
let healthy: Exchange[];

beforeAll(async () => {
  ({ trace: healthy } = await probed(await urlOf('dual-sessions'), { samples: 1, call: ECHO }));
});

const serverFindings = (trace: Exchange[]) =>
  judge(decodeTrace(trace), SERVER_RULES).findings.map(({ rule, actual }) => `${rule}: ${actual}`);

test('no part of a healthy trace looks faulty', async () => {
  await fc.assert(
    fc.property(fc.subarray(healthy), (part) => void expect(serverFindings(part)).toEqual([])),
    SEEDED,
  );
});

const HIDE: Record<string, (exchange: Exchange) => void> = {
  'request-headers': ({ request }) => Object.assign(request, { headers: [] }),
  'request-body': ({ request }) => Object.assign(request, { body: '' }),
  'reply-status': ({ reply }) => Object.assign(reply ?? {}, { status: 0 }),
  'reply-headers': ({ reply }) =>
    Object.assign(reply ?? {}, { headers: reply?.chunks ? [['Content-Type', 'text/event-stream']] : [] }),
  'reply-body': ({ reply }) => Object.assign(reply ?? {}, { body: '' }),
};

test('what a capture does not show is never held against the server', async () => {
  const hidden = fc.array(fc.subarray(Object.keys(HIDE) as Unseen[], { maxLength: 2 }), { minLength: 1, maxLength: 7 });
  await fc.assert(
    fc.property(hidden, (parts) => {
      const trace = structuredClone(healthy);
      for (const [at, exchange] of trace.entries()) {
        exchange.unseen = parts[at % parts.length];
        for (const part of exchange.unseen) HIDE[part](exchange);
      }
      expect(serverFindings(trace)).toEqual([]);
    }),
    SEEDED,
  );
});

test('any value in place of any field of the replies still gives a valid result', async () => {
  const fields = [...new Set(healthy.flatMap(({ reply }) => reply?.body.match(/(?<=")[\w./-]+(?=":)/g) ?? []))];
  const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom({ toString: 0 }, [{ toString: 0 }], [null]));
  await fc.assert(
    fc.property(fc.constantFrom(...fields), values, (field, value) => {
      const replace = (json: string) => JSON.stringify(JSON.parse(json), (key, old) => (key === field ? value : old));
      const trace = structuredClone(healthy);
      for (const { reply } of trace) if (reply) reply.body = reply.body.replace(/\{".*\}/g, replace);
      probeSchema.parse(resultOf(decodeTrace(trace), { target: 'a', ladder: [], stopped: undefined, tool: 'echo' }));
    }),
    SEEDED,
  );
});

test('a selected version that cannot be sent as a header does not stop the probe', async () => {
  const url = await mutant(await urlOf('legacy-2025-11-25'), {
    answer: ({ message }) =>
      message?.result?.protocolVersion && Object.assign(message.result, { protocolVersion: '2025-07\n' }),
  });
  expect(await probed(url)).toMatchObject({ versions: [], couldNotTell: expect.stringContaining('header') });
});
