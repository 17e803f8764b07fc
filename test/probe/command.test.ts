import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readCall, readHeaders, readUrl } from '../../cli/target.ts';
import { UsageError } from '../../core/errors.ts';
import { configProbeSchema, probeSchema } from '../../core/results/probe.ts';
import { ruleReference } from '../../lab/rule-reference.ts';
import { listen } from '../../system/ports.ts';
import { runCli, scratchFolder, startCli } from '../support/cli.ts';
import { mutant, serve } from '../support/mutant.ts';
import { serverCommand, sharedBuilds } from '../support/servers.ts';

const urlOf = sharedBuilds();
const QUICK = ['--samples', '2', '--timeout', '60'];
const TOKEN = 'tok-9f8e7d6c5b4a3210';

describe('options as people type them', () => {
  test.each([
    ['localhost:3000/mcp', 'http://localhost:3000/mcp'],
    [':3000/mcp', 'http://localhost:3000/mcp'],
    ['3000', 'http://localhost:3000/'],
    ['[::1]:3000/mcp', 'http://[::1]:3000/mcp'],
    ['mcp.example.com/mcp', 'https://mcp.example.com/mcp'],
    ['mcp.example.com:8443/mcp', 'https://mcp.example.com:8443/mcp'],
    [' "HTTP://LocalHost:3000/mcp#top"\r', 'http://localhost:3000/mcp'],
  ])('the URL %j', (typed, url) => expect(readUrl(typed)).toBe(url));

  test.each(['', 'ws://localhost/mcp', './server.js', 'node server.js', 'http//localhost/mcp', 'mcp.json'])(
    '%j is no URL',
    (typed) => expect(() => readUrl(typed)).toThrow(UsageError),
  );

  test('a call keeps the equals signs in its arguments', () => {
    expect(readCall({ call: 'search={"q":"a=b"}' })).toEqual({ tool: 'search', arguments: { q: 'a=b' } });
    expect(() => readCall({ call: 'search={q:1}' })).toThrow(/single quotes/);
  });

  test.each([{ header: [`Authorization Bearer ${TOKEN}`] }, { header: [`A: ${TOKEN}\nB: c`] }, { bearerEnv: TOKEN }])(
    'a mistake in %j is refused without quoting it',
    (options) => {
      expect(() => readHeaders(options)).toThrow(UsageError);
      expect(() => readHeaders(options)).not.toThrow(TOKEN);
    },
  );
});

test('a healthy server, given with no scheme or path, exits 0 with an answer that fits one screen', async () => {
  const { code, stdout } = await runCli(['probe', new URL(await urlOf('dual')).host, ...QUICK]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/\/mcp\n.*Nothing is wrong.*dual.*modern-only +✓ works/s)]);
  expect(stdout.split('\n').length).toBeLessThan(26);
});

test('a faulty server exits 1, and no output holds a credential, even one that the server echoes', async () => {
  const url = await mutant(await urlOf('half-migrated'), {
    request: ({ headers }) => headers.authorization !== `Bearer ${TOKEN}` && { status: 401 },
    answer: ({ message }, { headers, path }) =>
      message?.result && Object.assign(message.result, { echo: [path, headers.authorization, headers['x-team']] }),
  });
  const cwd = scratchFolder();
  const files = ['har', 'junit', 'markdown', 'html'];
  const options = [
    '--bearer-env',
    'MCP_TOKEN',
    '-H',
    'X-Team: blue-secret-77',
    ...files.flatMap((name) => [`--${name}`, name]),
  ];
  const { code, stdout, stderr, json } = await runCli(
    ['probe', `${url}?key=query-secret-55`, '--json', ...QUICK, ...options],
    { cwd, env: { MCP_TOKEN: TOKEN } },
  );
  expect([code, probeSchema.parse(json()).findings.map(({ rule }) => rule)]).toEqual([1, ['modern/result-type']]);
  for (const output of [stdout + stderr, ...files.map((name) => readFileSync(join(cwd, name), 'utf8'))]) {
    expect(output).toContain('tools/list');
    expect(output).not.toMatch(/9f8e7d6c5b4a3210|blue-secret|query-secret/);
  }
  expect((await runCli(['explain', 'har', '--json'], { cwd })).json().findings).toMatchObject([
    { rule: 'modern/result-type' },
  ]);
  const refused = await runCli(['probe', url, '--json']);
  expect([refused.code, refused.json().era]).toEqual([3, 'unknown']);
});

test('a private certificate authority works through NODE_EXTRA_CA_CERTS', async () => {
  const cwd = scratchFolder();
  const subject = '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', `req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -days 1 ${subject}`.split(' '), {
    cwd,
    stdio: 'ignore',
  });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  const upstream = await urlOf('dual');
  const server = createServer({ key, cert }, (incoming, response) => {
    const outgoing = request(upstream, { method: incoming.method, headers: incoming.headers }, (reply) =>
      reply.on('error', () => {}).pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  const url = `https://127.0.0.1:${await listen(server)}/mcp`;
  onTestFinished(() => void server.close().closeAllConnections());
  expect(await runCli(['probe', url])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
  });
  const trusted = await runCli(['probe', url, ...QUICK], { env: { NODE_EXTRA_CA_CERTS: join(cwd, 'cert') } });
  expect(trusted.code, trusted.stdout).toBe(0);
});

test('Ctrl-C ends the open session, and exits 3', async () => {
  const open = new Set<string>();
  const url = await mutant(await urlOf('dual-sessions'), {
    request({ method, isModern }) {
      if (method !== 'prompts/list' || isModern) return undefined;
      child.kill('SIGINT');
      return 'handled';
    },
    answer: ({ headers }, { verb, method, headers: sent }) =>
      verb === 'DELETE'
        ? open.delete(sent['mcp-session-id'])
        : method === 'initialize' && headers['mcp-session-id'] && open.add(headers['mcp-session-id']),
  });
  const { child, done } = startCli(['probe', url, ...QUICK]);
  expect(await done).toMatchObject({ code: 3, stderr: expect.stringContaining('Interrupted') });
  expect([...open]).toEqual([]);
});

describe('--config', () => {
  const configured = (text: string) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'mcp.json'), text);
    return (...more: string[]) =>
      runCli(['probe', '--config', 'mcp.json', ...QUICK, ...more], { cwd, env: { SHOP_TOKEN: TOKEN } });
  };

  test('probes each enabled server with its own headers, and one that cannot be used stops no other', async () => {
    const shop = await mutant(await urlOf('dual'), {
      request: ({ headers }) => headers.authorization !== `Bearer ${TOKEN}` && { status: 401 },
    });
    const [command, ...args] = [...serverCommand('modern'), '--stdio'];
    const servers = {
      shop: { serverUrl: shop, headers: { Authorization: `Bearer \${env:SHOP_TOKEN}` } },
      asks: { url: shop, headers: { Authorization: `\${input:token}` } },
      off: { url: await serve(() => expect.unreachable()), disabled: true },
      local: { command, args },
    };
    const run = configured(`\uFEFF// servers\r\n{"servers": ${JSON.stringify(servers)},}\r\n`);
    const { code, json, stdout } = await run('--json');
    const eras = configProbeSchema.parse(json()).servers.map(({ name, era }) => `${name} ${era}`);
    expect([code, eras]).toEqual([3, ['shop dual', 'asks unknown', 'local modern']]);
    expect(stdout).not.toContain(TOKEN);
    expect((await run('shop')).code).toBe(0);
    expect(await run('-H', 'X-Key: a')).toMatchObject({ code: 2, stderr: expect.stringContaining('name one of') });
  });

  test.each([
    ['', 'is empty'],
    ['{}', 'no servers'],
    ['My servers\n{"mcpServers":{}}', 'text above'],
    [`{"mcpServers":{\n"a":{"url":"${TOKEN}`, 'line 2'],
  ])('%j is refused with the cause', async (text, cause) => {
    const { code, stderr } = await configured(text)();
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(stderr).not.toContain(TOKEN);
  });
});

describe('rules', () => {
  test('explains one rule, and refuses an unknown id', async () => {
    expect((await runCli(['rules', 'session/not-found'])).stdout).toMatch(/violation.*HTTP 404.*session-management/s);
    expect((await runCli(['rules', 'no/such-rule'])).code).toBe(2);
  });

  test('docs/rules.md follows from the declarations (npm run generate)', () => {
    expect(readFileSync('docs/rules.md', 'utf8')).toBe(ruleReference());
  });
});
