import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readCapture } from '../../core/capture/read.ts';
import { explain } from '../../core/explain/explain.ts';
import { initialize, initialized, legacyRequest } from '../../core/requests.ts';
import { findProgram } from '../../system/programs.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { type RunningServer, startServer } from '../support/servers.ts';
import { lacks } from '../support/tools.ts';

const [OLD, NEW] = ['2025-06-18', '2025-11-25'];
const TOKEN = 'k3y0fTheUser9';
let older: RunningServer;
let dual: RunningServer;

beforeAll(async () => {
  [older, dual] = await Promise.all([startServer('legacy-2025-06-18'), startServer('dual')]);
});
afterAll(() => Promise.all([older.stop(), dual.stop()]));

function gist(text: string) {
  const { source, findings, conversations } = explain(readCapture(text));
  const faults = findings.filter(({ level }) => level !== 'advice').map(({ rule }) => rule);
  return {
    source,
    faults,
    records: conversations.map(({ proposed, selected, diagnosis }) => [proposed, selected, diagnosis.kind]),
  };
}

const STALE = { faults: ['client/version-header-stale'], records: [[NEW, OLD, 'header-stale']] };
const SAVED_AS = {
  'as it is': (text) => text,
  'with CRLF': (text) => text.replace(/\r?\n/g, '\r\n'),
  'with spaces at the ends of lines': (text) => text.replace(/\r?\n/g, '  \n'),
  'in a fence under a title': (text) => `It fails like this:\n\n\`\`\`\n${text}\n\`\`\`\nAny idea?\n`,
};

/** Runs real curl, and gives what a terminal would hold: the prompt, the command and both streams. */
async function curl(flags: string, url: string, { headers, body }) {
  const lines = [...headers, ['Authorization', `Bearer ${TOKEN}`]].map(([name, value]) => `-H '${name}: ${value}'`);
  const command = [`curl ${flags} ${url}`, ...lines, `-d '${body}'`].join(' \\\n  ');
  const { stdout } = await promisify(execFile)('sh', ['-c', `${command} 2>&1`]);
  return `me@box:~$ ${command}\n${stdout}`;
}

async function staleByCurl(flags: string) {
  const opening = await curl(flags, older.url, initialize(1, NEW));
  const id = /mcp-session-id: (\S+)/.exec(opening)[1];
  return (
    opening +
    (await curl(flags, older.url, initialized({ version: OLD, id }))) +
    (await curl(flags, older.url, legacyRequest(2, { version: NEW, id }, 'tools/list')))
  );
}

describe('real curl', () => {
  test.each(['-i', '-si', '-v', '-sSv', '-siv -X POST'])('%s is read', async (flags) => {
    const text = await staleByCurl(flags);
    for (const save of Object.values(SAVED_AS)) expect(gist(save(text))).toEqual({ source: 'curl', ...STALE });
    expect(readCapture(text).trace.map(({ reply }) => reply.status)).toEqual([200, 202, 400]);
    expect(JSON.stringify(readCapture(text))).not.toContain(TOKEN);
  });

  test('trimmed of its reply headers blames nobody for them', async () => {
    const text = (await staleByCurl('-si')).replace(/^(?:[A-Z][\w-]+|mcp-session-id): .*\r\n/gm, '');
    expect(gist(text).faults).toEqual([]);
    expect(readCapture(text).trace[0].unseen).toContain('reply-headers');
  });

  test('with a body that was cut leaves the selection unknown', async () => {
    const text = (await curl('-si', older.url, initialize(1, NEW))).replace(/"capabilities":\{"tools.*/, '...');
    expect(gist(text)).toMatchObject({ faults: [], records: [[NEW, undefined, 'could-not-tell']] });
  });

  test('-v without its commands still shows the headers', async () => {
    const { trace } = readCapture((await staleByCurl('-sv')).replace(/me@box(?:.*\\\n)*.*\n/g, '\n'));
    expect(trace.map(({ unseen }) => unseen)).toEqual(Array(3).fill(['request-body', 'timing']));
    expect(trace[2].request.headers).toContainEqual(['MCP-Protocol-Version', NEW]);
  });

  test('asking for discovery the legacy way is shown a request that does work', async () => {
    const input = await curl('-s', dual.url, legacyRequest(1, { version: '' }, 'server/discover'));
    const asked = await runCli(['explain', '-', '--json'], { input: `\ufeff${input}` });
    expect(asked.code).toBe(1);
    expect(asked.json().findings.map(({ rule }) => rule)).toEqual(['client/never-asked-modern']);
    const { request } = asked.json().conversations[0].diagnosis;
    const { stdout } = await promisify(execFile)('sh', ['-c', request]);
    expect(gist(`${request}\n${stdout}`)).toMatchObject({
      faults: [],
      records: [['2026-07-28', '2026-07-28', 'agreed']],
    });
  });
});

describe.skipIf(lacks('chromium'))('a HAR file from Chromium', () => {
  test('is read, with its page, other requests and a second server mixed in', async () => {
    const path = join(scratchFolder(), 'browser.har');
    const browser = await chromium.launch({ executablePath: findProgram('chromium') });
    try {
      const context = await browser.newContext({ recordHar: { path } });
      const page = await context.newPage();
      const send = (draft) =>
        page.evaluate(
          async (init) => {
            const response = await fetch('/mcp', init);
            await response.text();
            return response.headers.get('Mcp-Session-Id');
          },
          { ...draft, headers: [...draft.headers, ['Authorization', `Bearer ${TOKEN}`]] },
        );
      await page.goto(new URL('/health', older.url).href);
      const id = await send(initialize(1, NEW));
      await page.evaluate(() =>
        fetch('/rpc', { method: 'POST', body: '{"jsonrpc":"2.0","id":1,"method":"eth_call"}' }),
      );
      await send(initialized({ version: OLD, id }));
      await send(legacyRequest(2, { version: NEW, id }, 'tools/list'));
      await context.newPage().then(async (other) => {
        await other.goto(new URL('/health', dual.url).href);
        await other.evaluate((init) => fetch('/mcp', init).then((response) => response.text()), initialize(1, NEW));
      });
      await context.close();
    } finally {
      await browser.close();
    }
    const text = readFileSync(path, 'utf8');
    const expected = { source: 'har', faults: STALE.faults, records: [...STALE.records, [NEW, NEW, 'agreed']] };
    for (const save of Object.values(SAVED_AS)) expect(gist(save(text))).toEqual(expected);
    expect(readCapture(text).ignored).toBeGreaterThanOrEqual(3);
    expect(JSON.stringify(readCapture(text))).not.toContain(TOKEN);

    const har = JSON.parse(text);
    for (const { content } of har.log.entries.map(({ response }) => response)) {
      if (content.text && !content.encoding)
        Object.assign(content, { encoding: 'base64', text: Buffer.from(content.text).toString('base64') });
    }
    expect(gist(JSON.stringify(har))).toEqual(expected);
    for (const { response } of har.log.entries) delete response.content.text;
    expect(gist(JSON.stringify(har)).faults).toEqual([]);
    expect(() => readCapture(text.slice(0, text.length / 2))).toThrow('cut short');
  });
});

describe('a log', () => {
  const opening = initialize(0, NEW).body.replace('mcp-lab-script', 'host');
  const answer = (version) =>
    JSON.stringify({
      jsonrpc: '2.0',
      id: 0,
      result: { protocolVersion: version, capabilities: {}, serverInfo: { name: 's', version: '1' } },
    });
  const notice = initialized({ version: OLD }).body;

  test.each([
    ['bare lines', (json) => json],
    [
      'a prefix and a suffix',
      (json) => `2027-01-01T10:00:00.000Z [files] [info] Message: ${json} { metadata: undefined }`,
    ],
    ['indented messages', (json) => `[Trace - 10:00:00 AM] it's "this":\n${JSON.stringify(JSON.parse(json), null, 2)}`],
    ['messages quoted in JSON', (json) => JSON.stringify({ level: 30, msg: json })],
  ])('of %s is read', (_, line) => {
    const text = ['Starting {', ...[opening, answer(OLD), notice].map(line)].join('\n');
    for (const save of Object.values(SAVED_AS))
      expect(gist(save(text))).toEqual({ source: 'log', faults: [], records: [[NEW, OLD, 'counter-offer']] });
  });

  test('of two servers with the same ids keeps them apart', () => {
    const text = [`[a] ${opening}`, `[b] ${opening}`, `[b] ${answer(OLD)}`, `[a] ${answer(NEW)}`].join('\n');
    expect(gist(text)).toMatchObject({
      faults: [],
      records: [
        [NEW, NEW, 'agreed'],
        [NEW, OLD, 'counter-offer'],
      ],
    });
  });

  test('shows no headers, so no rule about them is judged', () => {
    const { untested } = explain(readCapture([opening, answer(NEW), notice].join('\n')));
    expect(untested.map(({ rule }) => rule)).toContain('client/version-header-missing');
  });
});

test.each([
  [
    `Error POSTing to endpoint (HTTP 400): {"jsonrpc":"2.0","error":{"code":-32000,"message":"Unsupported protocol version: ${NEW}, ${NEW}"},"id":null}`,
    'sent twice',
  ],
  ['MCP error -32020: Bad Request', 'header missing'],
  ['{"error":{"code":-32001,"message":"Session not found"}}', 'does not know the session'],
  [`Error: Server's protocol version is not supported: ${NEW}`, 'counter-offer'],
  ['SSE error: Non-200 status code (405)', 'hides the real error'],
])('the lone error %s gets its meaning, and no verdict', async (input, meaning) => {
  const { code, json } = await runCli(['explain', '-', '--json'], { input });
  expect(json()).toMatchObject({ source: 'error', findings: [] });
  expect(json().conversations[0].diagnosis.summary).toContain(meaning);
  expect(code).toBe(3);
});

test.each([
  [' \n', 'It is empty'],
  ['Dear diary', 'no MCP traffic'],
  ['{"jsonrpc":"2.0","id":1,"method":"initial', 'cut short'],
  ['{"jsonrpc":"2.0","id":1,"method":"eth_call"}', '1 request, but no MCP traffic'],
  ['{"log":{"entries":[]}}', 'no requests'],
  [`{"log":{"entries":[${TOKEN}]}}`, 'damaged'],
  [`{"mcpServers":{"a":{"headers":{"Authorization":"${TOKEN}"}}}}`, 'configuration'],
  [Buffer.from('{"log":{}}', 'utf16le'), 'not UTF-8'],
])('bad file %# is refused with its cause', async (content, cause) => {
  const path = join(scratchFolder(), 'capture');
  writeFileSync(path, content);
  const { code, stderr } = await runCli(['explain', path]);
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain(TOKEN);
  expect(code).toBe(2);
});

test('no output is written over the capture, even through a link', async () => {
  const folder = scratchFolder();
  const [path, link] = ['capture.log', 'link.har'].map((name) => join(folder, name));
  writeFileSync(path, initialize(0, NEW).body);
  symlinkSync(path, link);
  const { code, stderr } = await runCli(['explain', path, '--har', link]);
  expect([code, readFileSync(path, 'utf8')]).toEqual([2, initialize(0, NEW).body]);
  expect(stderr).toContain('the capture itself');
});
