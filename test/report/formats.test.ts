import { execFile, execFileSync } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { headerLines, headerValue } from '../../core/headers.ts';
import {
  code,
  codeBlock,
  details,
  findingBlocks,
  heading,
  list,
  paragraph,
  right,
  strong,
  table,
  toned,
} from '../../report/blocks.ts';
import { findingCommand } from '../../report/curl.ts';
import { toMarkdown } from '../../report/markdown.ts';
import { runFiles } from '../../report/run/files.ts';
import { runToTerminal } from '../../report/run/terminal.ts';
import { blocksToTerminal } from '../../report/terminal.ts';
import { serve } from '../support/mutant.ts';
import { lacks } from '../support/tools.ts';
import { cell, finding, lucky, reviewed, runOf } from './runs.ts';

const PIECES = [
  ...'`*_[]()<>|\\!#&"\'$-+=~@:;. \n\r\t\u001b\u0007\u202e',
  '```',
  '<img src=x>',
  '](https://x.test)',
  'https://x.test',
  'www.x.test',
  '</details>',
  '1. ',
  'a',
  'é',
];
const awkward = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 10 }).map((pieces) => pieces.join(''));
const everywhere = (words: string) => [
  heading(words),
  paragraph([words, ' ', code(words), ' ', strong(words)]),
  list([words]),
  table(['a', 'b'], [[words, code(words)]]),
  codeBlock(words),
  details(words, [paragraph(words)]),
  ...findingBlocks([finding({ summary: words, actual: words, spec: `javascript:${words}` })]),
];

describe('the terminal', () => {
  test('never passes on a control character', async () => {
    await fc.assert(
      fc.property(
        awkward,
        (words) =>
          !/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u.test(
            blocksToTerminal(everywhere(words), { width: 80, verbose: true }),
          ),
      ),
      { seed: 1 },
    );
  });

  test('aligns a table, and wraps its widest column to fit', () => {
    const rows = [
      ['a', '7', 'one two three four five six'],
      ['bbb', '120', toned('good', 'ok')],
    ];
    expect(blocksToTerminal([table(['Name', right('N'), 'Why'], rows)], { width: 32 }).split('\n')).toEqual([
      '  Name    N  Why',
      '  a       7  one two three four',
      '             five six',
      '  bbb   120  ok',
      '',
    ]);
  });

  test.each([80, 120])('fits 17 clients by 32 deployments in %i columns, and marks the failing cell', (width) => {
    const ids = Array.from(
      { length: 17 * 32 },
      (_, at) => `sdk-2025-11-${10 + (at % 17)}/legacy-pair-round-robin-${Math.floor(at / 17)}`,
    );
    const cells = ids.map((id, at) => (at === 20 ? cell(id, 'broken', { fails: true }) : lucky(id, at % 21)));
    const lines = runToTerminal(runOf(cells), { width }).split('\n');
    expect(lines.filter((line) => line.length > width)).toEqual([]);
    const rows = lines.filter((line) => line.startsWith('  legacy-pair')).join('');
    expect(rows.match(/[✓≈✗]/g)).toHaveLength(cells.length);
    expect(rows.match(/.!/g)).toEqual(['✗!']);
  });
});

test('Markdown keeps text as text', async () => {
  const tags = (words: string) =>
    (marked.parse(toMarkdown({ title: words, blocks: everywhere(words) })) as string).match(/<\/?[a-z][^>]*>/g);
  await fc.assert(
    fc.property(awkward, (words) => {
      fc.pre(words.trim() !== '');
      const inner = (tag: string) => /code>/.test(tag);
      expect(tags(words).filter((tag) => !inner(tag))).toEqual(tags('plain').filter((tag) => !inner(tag)));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.skipIf(lacks('python3'))('JUnit parses, and never counts a cell that did not run as a pass', () => {
  const reason = `${PIECES.join('')}\u0000\ud800\uffff]]>`;
  const cells = [cell('a/ok'), cell('a/bad', 'broken', { fails: true, reason }), cell('a/off', 'not-run', { reason })];
  const script = `import sys, json, xml.etree.ElementTree as E
root = E.parse(sys.stdin.buffer).getroot()
print(json.dumps([root.get('failures'), {c.get('name'): [k.tag for k in c] for c in root.iter('testcase')}]))`;
  const input = runFiles(reviewed(runOf(cells)))['junit.xml'];
  expect(JSON.parse(execFileSync('python3', ['-c', script], { input, encoding: 'utf8' }))).toEqual([
    '2',
    { verdict: ['failure'], 'a/ok': [], 'a/bad': ['failure'], 'a/off': ['skipped'] },
  ]);
});

describe.skipIf(lacks('curl'))('the curl line', () => {
  async function replay(request, env = {}) {
    let seen: { method: string; url: string; headers: [string, string][]; body: string };
    const origin = new URL(
      await serve(async (incoming, response) => {
        seen = {
          method: incoming.method,
          url: incoming.url,
          headers: headerLines(incoming.rawHeaders),
          body: await text(incoming),
        };
        response.end();
      }),
    ).origin;
    const command = findingCommand(
      [{ exchange: 0, transport: 'http', request: { ...request, url: origin + request.url } }],
      80,
    );
    await promisify(execFile)('bash', ['--norc', '-c', command], { env: { PATH: process.env.PATH, ...env } });
    return seen;
  }

  test('sends the same request again, whatever its body holds', async () => {
    for (const body of (await fc.sample(awkward, { seed: 1, numRuns: 12 })).concat('@file', '$(echo x)')) {
      const headers = [
        ['Mcp-Name', `it's "$HOME"`],
        ['Mcp-Method', 'a'],
        ['Mcp-Method', 'b'],
        ['Mcp-Param-Empty', ''],
      ];
      const seen = await replay({ method: 'POST', url: '/mcp?a[0]={x}', headers, body });
      expect(seen).toMatchObject({ method: 'POST', url: '/mcp?a[0]={x}', body });
      expect(seen.headers.filter(([name]) => /^(mcp-|accept|content-type)/i.test(name))).toEqual(headers);
    }
  });

  test('takes what was redacted from variables', async () => {
    const headers = [
      ['Authorization', 'Bearer [redacted]'],
      ['Mcp-Session-Id', 'session-alias-3'],
    ];
    const env = { TOKEN: 't t', SESSION: 's', URL_SECRET: 'p', URL_SECRET_2: 'k' };
    const seen = await replay({ method: 'DELETE', url: '/secret-alias-1/mcp?key=[redacted]', headers, body: '' }, env);
    expect(seen).toMatchObject({ method: 'DELETE', url: '/p/mcp?key=k' });
    expect(headers.map(([name]) => headerValue(seen.headers, name))).toEqual(['Bearer t t', 's']);
  });

  test('sends nothing while a variable is unset, since the reply would mislead', async () => {
    const request = { method: 'DELETE', url: '/mcp', headers: [['Mcp-Session-Id', 'session-alias-3']], body: '' };
    await expect(replay(request)).rejects.toThrow(/SESSION: parameter/);
  });

  test('is left out where the evidence does not hold the whole body', () => {
    const request = { method: 'POST', url: 'http://127.0.0.1/mcp', headers: [], body: `${'x'.repeat(2000)}…` };
    expect(findingCommand([{ exchange: 0, transport: 'http', request }], 80)).toBeUndefined();
  });
});

test('on stdio, the command feeds the server the line before as well', () => {
  const sent = (exchange: number, body: string) => ({
    exchange,
    transport: 'stdio',
    request: { method: 'POST', url: 'stdio:', headers: [], body },
  });
  const command = findingCommand([sent(4, `{"it's":2}\n`), sent(3, '{"a":1}')], 80);
  const env = { PATH: process.env.PATH, SERVER: 'cat' };
  expect(execFileSync('bash', ['--norc', '-c', command], { env, encoding: 'utf8' })).toBe(`{"a":1}\n{"it's":2}\n`);
});

test('a heading inside a fold ranks below the section that holds it', () => {
  const blocks = [heading('Section'), details('In full', [heading('Part')])];
  expect(toMarkdown({ title: 'Title', blocks }).match(/^#.*/gm)).toEqual(['# Title', '## Section', '### Part']);
});
