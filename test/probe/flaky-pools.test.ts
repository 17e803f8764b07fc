import { describe, expect, test } from 'vitest';
import { type Mutation, mutant, rpcError } from '../support/mutant.ts';
import { sharedBuilds } from '../support/servers.ts';
import { probed } from './support.ts';

const stock = sharedBuilds();
const CENSUS = { samples: 15 };
const PAGE = { headers: { 'content-type': 'text/html' }, body: '<html>Sorry</html>' };

/** Round-robin over five instances, of which one does this. */
async function oneInFive(request: Mutation['request']) {
  let dealt = 0;
  return mutant(await stock('dual'), { request: (...given) => (++dealt % 5 === 0 ? request(...given) : undefined) });
}

describe('one instance in a pool', () => {
  test.each<[string, Mutation['request']]>([
    ['is down', () => ({ status: 503, ...PAGE })],
    ['has another key', () => ({ status: 401, body: 'Bad token' })],
    ['serves another path', () => ({ status: 404, ...PAGE })],
    ['serves a web page', () => ({ status: 200, ...PAGE })],
    ['resets connections', (_, response) => response.destroy() && 'handled'],
    ['cannot list its tools', (asked) => (asked.method === 'tools/list' ? rpcError(asked, 200, -32603) : undefined)],
  ])('%s', async (_, request) => {
    const { found, fits, era, couldNotTell } = await probed(await oneInFive(request), CENSUS);
    expect({ found, era, couldNotTell }).toEqual({ found: ['hazard fleet/failing-instance'], era: 'dual' });
    expect(fits['modern-only']).toBe('intermittent');
  });
});

describe('one server under the load of the probe', () => {
  test('that sheds overlapping requests has nothing wrong', async () => {
    let seen = 0;
    const url = await mutant(await stock('dual'), {
      // The census's lists are the 2nd to the 16th.
      request: ({ method, isModern }) =>
        method === 'tools/list' && isModern && [4, 9, 12].includes(++seen) ? { status: 503, body: 'Busy' } : undefined,
    });
    const { found, fits, couldNotTell, untested } = await probed(url, CENSUS);
    expect({ found, couldNotTell, modern: fits['modern-only'] }).toEqual({ found: [], modern: 'works' });
    expect(untested).toContainEqual({ rule: 'fleet/failing-instance', reason: expect.stringMatching(/sent alone/) });
  });

  test('that limits the rate with 503 is neither blamed nor passed', async () => {
    let seen = 0;
    const url = await mutant(await stock('dual'), {
      request: ({ method }) => (method === 'initialize' && ++seen > 12 ? { status: 503, ...PAGE } : undefined),
    });
    const { found, couldNotTell } = await probed(url, CENSUS);
    expect(found).toEqual([]);
    expect(couldNotTell).toMatch(/Of equal initialize requests.*503.*rate limit/);
  });

  test('that keeps only its newest sessions is not taken for a pool without affinity', async () => {
    const issued: string[] = [];
    const url = await mutant(await stock('legacy-2025-11-25'), {
      request: (asked) =>
        issued.slice(0, -12).includes(asked.headers['mcp-session-id'])
          ? rpcError(asked, 404, -32001, 'Session not found')
          : undefined,
      answer: ({ headers }, { method }) => void (method === 'initialize' && issued.push(headers['mcp-session-id'])),
    });
    const { found, couldNotTell } = await probed(url, CENSUS);
    expect(found).toEqual([]);
    expect(couldNotTell).toMatch(/Session not found/);
  });
});

test('tool lists that take several pages are not passed as equal', async () => {
  const url = await mutant(await stock('modern'), {
    answer: ({ message }, asked) => {
      if (message?.result?.tools && !asked.message.params?.cursor) message.result.nextCursor = 'more';
    },
  });
  const { untested } = await probed(url);
  expect(untested).toContainEqual({ rule: 'fleet/mixed-features', reason: expect.stringMatching(/page/) });
});

test('a rewritten version header is one finding, also when the server does not say which header is wrong', async () => {
  const url = await mutant(await stock('dual'), {
    request: (asked) => {
      if (asked.isModern) return rpcError(asked, 400, -32020, 'Header mismatch');
      asked.headers['mcp-protocol-version'] &&= '2025-06-18';
      return undefined;
    },
  });
  expect((await probed(url)).found).toEqual(['violation path/request-header']);
});
