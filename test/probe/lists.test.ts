import { describe, expect, test } from 'vitest';
import { decodeTrace } from '../../core/decode.ts';
import { judge } from '../../core/judge.ts';
import { type Asked, mutant, rpcError, rpcResult } from '../support/mutant.ts';
import { sharedBuilds } from '../support/servers.ts';
import { probed } from './support.ts';

const stock = sharedBuilds();
const MODERN = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };

const tools = (count: number, description = '') =>
  Array.from({ length: count }, (_, at) => ({ name: `t${at}`, description, inputSchema: { type: 'object' } }));

function pageOf(all: unknown[], size: number, cursor = '0') {
  const end = Number(cursor) + size;
  return { tools: all.slice(Number(cursor), end), ...(end < all.length && { nextCursor: String(end) }) };
}

/** A stock server whose tool list is this function's. */
async function listing(build: string, list: (cursor: string | undefined, asked: Asked) => object) {
  return mutant(await stock(build), {
    answer({ message }, asked) {
      if (!message?.result?.tools) return undefined;
      const page = list(asked.message.params?.cursor, asked);
      return 'status' in page ? page : rpcResult(asked, { ...page, ...(asked.isModern && MODERN) });
    },
  });
}

describe.each(['modern', 'legacy-2025-11-25'])('a paged list on a %s server', (build) => {
  test('is read to its end, and compared', async () => {
    const result = await probed(await listing(build, (cursor) => pageOf(tools(60), 2, cursor)));
    expect(result).toMatchObject({ found: [], couldNotTell: undefined });
    expect(Object.values(result.tools)).toEqual([60]);
    expect(result.passed).toEqual(expect.arrayContaining(['fleet/mixed-features', 'result/paging']));
  });

  test('shows an instance whose last page differs', async () => {
    let turn = 0;
    const url = await listing(build, (cursor) => pageOf(tools(cursor === '4' && ++turn % 5 === 3 ? 6 : 5), 2, cursor));
    expect(await probed(url, { samples: 15 })).toMatchObject({
      found: ['hazard fleet/mixed-features'],
      actual: expect.stringContaining('adds t5()'),
    });
  });

  test.each([
    ['always', 1, 'server'],
    ['now and then', 3, 'fleet'],
  ])('whose cursor is refused %s is a hazard', async (_, period, blame) => {
    let turn = 0;
    const url = await listing(build, (cursor, asked) =>
      cursor && ++turn % period === 0 ? rpcError(asked, 200, -32602, 'Bad cursor') : pageOf(tools(4), 2, cursor),
    );
    expect((await probed(url)).findings).toMatchObject([{ rule: 'result/paging', blame }]);
  });
});

test('an empty cursor is followed on the modern lane alone', async () => {
  const url = await listing('dual', (cursor) =>
    cursor === '' ? { tools: tools(3) } : { tools: tools(1), nextCursor: '' },
  );
  expect(await probed(url)).toMatchObject({ found: [], tools: { legacy: 1, modern: 3 } });
});

test('a legacy server that lists its tools for a modern request has no modern count', async () => {
  const url = await mutant(await stock('legacy-2025-11-25'), {
    request: (asked) => asked.method === 'tools/list' && rpcResult(asked, { tools: tools(3) }),
  });
  expect((await probed(url)).tools).toEqual({ legacy: 3 });
});

test('a list that comes round to its first page is a hazard', async () => {
  const url = await listing('modern', (cursor) => ({ nextCursor: '0', ...pageOf(tools(6), 2, cursor) }));
  expect((await probed(url)).found).toEqual(['hazard result/paging']);
});

describe('a long list', () => {
  const LONG = tools(10, 'x'.repeat(5000));
  const copiesIn = (trace) => trace.filter(({ reply }) => reply?.body.includes('"t9"')).length;

  test('is held no more often in a larger census', async () => {
    const url = await listing('dual-sessions', () => ({ tools: LONG }));
    const [small, large] = [await probed(url), await probed(url, { samples: 15 })];
    expect(large).toMatchObject({ found: [], couldNotTell: undefined, tools: { legacy: 10, modern: 10 } });
    expect(large.passed).toContain('fleet/mixed-features');
    expect(copiesIn(large.trace)).toBe(copiesIn(small.trace));

    const excerpt = large.trace.filter(({ reply }) => !reply?.body.includes('"t9"'));
    expect(judge(decodeTrace(excerpt)).findings).toEqual([]);
  });

  test('that nests too deeply is refused as a short one is', async () => {
    const deep = { ...LONG[0], extra: JSON.parse('['.repeat(300) + ']'.repeat(300)) };
    expect(await probed(await listing('modern', () => ({ tools: [...LONG, deep] })))).toMatchObject({
      found: [],
      couldNotTell: expect.stringContaining('nested over 256'),
    });
  });

  test('is still compared', async () => {
    let turn = 0;
    const url = await listing('modern', () => ({ tools: LONG.slice(0, ++turn % 4 === 0 ? 9 : 10) }));
    expect(await probed(url, { samples: 15 })).toMatchObject({
      found: ['hazard fleet/mixed-features'],
      actual: expect.stringMatching(/4 of 16 .* lacks t9/),
    });
  });
});
