import { expect, test } from 'vitest';
import { mutant } from '../support/mutant.ts';
import { sharedBuilds } from '../support/servers.ts';
import { ECHO, probed } from './support.ts';

const stock = sharedBuilds();
const STREAM = { 'content-type': 'text/event-stream' };

/** Closes every stream after its priming event, and gives the response on the second poll. */
async function polling(retryMs: number, isClosedEarly = (_method: string) => true) {
  const parked = new Map<string, string>();
  return mutant(await stock('legacy-2025-11-25'), {
    request({ headers }) {
      const id = headers['last-event-id'];
      if (id === undefined) return undefined;
      const body = parked.has(id) ? `id: ${id}-next\ndata:\n\n` : `data: ${parked.get(id.replace('-next', ''))}\n\n`;
      return { status: 200, headers: STREAM, body };
    },
    answer({ status, headers, message }, { method }) {
      if (status !== 200 || !message || !isClosedEarly(method)) return undefined;
      const id = String(parked.size);
      parked.set(id, JSON.stringify(message));
      return { status, headers: { ...headers, ...STREAM }, body: `id: ${id}\r\nretry: ${retryMs}\r\ndata:\r\n\r\n` };
    },
  });
}

test('a legacy server that closes its streams early is resumed, after the wait that it names', async () => {
  const { trace, ...result } = await probed(await polling(70), { call: ECHO });
  expect(result).toMatchObject({ era: 'legacy', found: [], couldNotTell: undefined });
  expect(result.versions).toHaveLength(4);
  expect(result.passed).toEqual(expect.arrayContaining(['result/tool-call', 'fleet/mixed-features']));
  const closed = trace.find(({ reply }) => reply?.body.startsWith('id: 0\r'));
  const resumed = trace.find(({ request }) => request.headers.some((line) => line.join() === 'Last-Event-ID,0'));
  expect(resumed.startedAt - closed.startedAt).toBeGreaterThan(65);
});

test('one that names a wait beyond the timeout is neither blamed nor passed', async () => {
  expect(await probed(await polling(600_000, (method) => method === 'tools/list'))).toMatchObject({
    found: [],
    couldNotTell: expect.stringMatching(/tools\/list.*Last-Event-ID/),
    fits: { 'legacy 2025-11-25': 'unknown' },
  });
});
