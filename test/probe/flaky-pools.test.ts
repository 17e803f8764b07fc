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

  test.each([
    ['dual-sessions', 4],
    ['legacy-2025-11-25', 2],
  ])('that is %s and answers 503 beyond %i at once is judged whole, and left with no session', async (build, most) => {
    const whole = await probed(await mutant(await stock(build)), CENSUS);
    const open = new Set();
    let busy = 0;
    const url = await mutant(await stock(build), {
      request(_, response) {
        if (busy === most) return { status: 503, ...PAGE };
        busy++;
        return void response.on('close', () => busy--);
      },
      answer({ headers, status }, asked) {
        if (asked.verb === 'DELETE' && status === 200) open.delete(asked.headers['mcp-session-id']);
        if (asked.method === 'initialize' && headers['mcp-session-id']) open.add(headers['mcp-session-id']);
      },
    });
    const { found, couldNotTell, versions, fits, trace } = await probed(url, CENSUS);
    expect({ found, couldNotTell, versions, fits }).toEqual({ found: [], versions: whole.versions, fits: whole.fits });
    expect(trace.some(({ reply }) => reply?.status === 503)).toBe(true);
    expect([...open]).toEqual([]);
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
