import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { sdkWalker } from '../../clients/journey.ts';
import { SDK_CLIENTS } from '../../clients/sdk/clients.ts';
import { laneOfVersion } from '../../core/protocol.ts';
import { startBalancer } from '../../lb/balancer.ts';
import { compile, TO_COPY } from '../../lb/compile.ts';
import { startProcess } from '../../lb/process.ts';
import { isModern } from '../../lb/reach.ts';
import { routingOf, routingSchema } from '../../lb/routing.ts';
import { startTap } from '../../lb/tap.ts';
import { scratchFolder } from '../support/cli.ts';
import { sharedServers } from '../support/fleets.ts';
import { lacks } from '../support/tools.ts';
import { mirror, send, serve } from './support.ts';

const site = (written, instances, name = 'mcp') => ({
  name,
  port: 8080,
  routing: routingOf(routingSchema.parse(written)),
  instances,
});

test.each([
  ['{}', 'Give "servers"'],
  ['{ servers: [a], routes: [{ pool: a }] }', 'needs "pools"'],
  ['{ pools: { p: { servers: [a] } } }', 'needs "routes"'],
  ['{ pools: { p: { servers: [a] } }, routes: [{ pool: constructor }] }', 'There is no pool "constructor"'],
  ['{ pools: { p: { servers: [a] } }, routes: [{ era: modern, pool: p }] }', 'End with a route'],
  ['{ pools: { p: { servers: [a] } }, routes: [{ pool: p }, { pool: p }] }', 'never apply'],
  ['{ servers: [a], faults: [{ fault: drop, header: Content-* }] }', 'HTTP itself'],
  ['{ servers: [a], faults: [{ fault: rewrite, header: A, to: "x\\nlisten 80" }] }', 'printable ASCII'],
  ['{ servers: [a], faults: [{ fault: drop, header: Mcp-* }, { fault: double, header: mcp-name }] }', 'already covers'],
])('%s is refused', (text, message) => {
  expect(routingSchema.safeParse(parse(text)).error.issues[0].message).toContain(message);
});

test('the balancers and the rules agree on the era of a version', async () => {
  const dates = fc.date({ min: new Date('1990-01-01'), max: new Date('2200-01-01'), noInvalidDate: true });
  const versions = dates
    .map((date) => date.toISOString().slice(0, 10))
    .filter((version) => !version.startsWith('2026-07'));
  const agree = (version) => isModern([['MCP-Protocol-Version', version]]) === (laneOfVersion(version) === 'modern');
  await fc.assert(fc.property(versions, agree), {
    seed: 1,
    numRuns: 2000,
    examples: [['2026-07-28'], ['2026-06-30'], ['9999-01-01']],
  });
});

test.each(['haproxy', 'nginx'] as const)("%s's file holds nothing of a remote server, and no unsafe name", (kind) => {
  const far = {
    name: 'far-1',
    server: 'far',
    url: 'https://private.example/secret',
    remote: { headers: [['X-Key', 'secret']] },
  };
  const near = { name: 'near-1', server: 'near', url: 'http://near-1:3000/mcp' };
  const { text, unsupported } = compile(kind, [
    site({ servers: ['far'] }, [far], 'remote'),
    site({ servers: ['near'] }, [near], 'a;\nsecret'),
  ]);
  expect(text).not.toMatch(/secret|private/);
  expect([...unsupported.values()]).toEqual([
    expect.stringContaining('given by URL'),
    expect.stringContaining('has more than letters'),
  ]);
});

test('a value that HAProxy would read as syntax is not written', () => {
  const routes = [{ header: 'X-Tier', equals: '}', pool: 'p' }, { pool: 'p' }];
  const instances = [{ name: 'a', server: 'a', url: 'http://a:3000/mcp' }];
  const { text, unsupported } = compile('haproxy', [site({ pools: { p: { servers: ['a'] } }, routes }, instances)]);
  expect([text.includes('X-Tier'), unsupported.get('mcp')]).toEqual([false, expect.stringContaining('"}"')]);
});

test.skipIf(lacks('nginx'))('an nginx without sticky sessions says so, and serves the rest', async () => {
  // Such an nginx is this one to which "sticky" is an unknown word.
  const folder = scratchFolder();
  const script = `for file; do case $file in *.conf) sed 's/sticky /stucky /' "$file" >"$file~"; mv "$file~" "$file";; esac; done\nPATH=\${PATH#*:}:/usr/sbin exec nginx "$@"`;
  writeFileSync(join(folder, 'nginx'), `#!/bin/sh\n${script}\n`);
  chmodSync(join(folder, 'nginx'), 0o755);
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  const server = await serve(mirror);
  const instances = [{ name: 'a', server: 'a', url: `${server.origin}/mcp` }];
  const balancer = await startBalancer(
    'nginx',
    ['sticky', 'hash'].map((policy) => site({ servers: ['a'], policy }, instances, policy)),
  ).finally(vi.unstubAllEnvs);
  onTestFinished(() => Promise.all([balancer.close(), server.close()]));
  expect([...balancer.unsupported]).toEqual([['sticky', expect.stringContaining('has no "sticky learn"')]]);
  expect((await send(balancer.urls.get('hash'))).status).toBe(200);
});

describe.each(['haproxy', 'nginx'] as const)("the routing guide's %s configuration", (kind) => {
  const guide = readFileSync('docs/routing.md', 'utf8');
  const snippet = (language) => guide.split(`\`\`\`${language}\n`)[1].split('```')[0];
  const HOSTS = { 'old-1': 'L1', 'old-2': 'L2', 'new-1': 'D1', 'new-2': 'M1' };
  const { urlOf } = sharedServers();

  test("is what the guide's lab file compiles to, with nothing of the lab's in it", () => {
    const instances = Object.keys(HOSTS).map((name) => ({
      name,
      server: name.slice(0, 3),
      url: `http://${name}:3000/mcp`,
    }));
    expect(snippet(kind)).toBe(
      compile(kind, [site(parse(snippet('yaml')).deployments.mcp, instances)], { setting: TO_COPY }).text,
    );
    expect(snippet(kind)).not.toMatch(/x-lab/i);
  });

  test.skipIf(lacks(kind))('serves real clients of every era from a mixed fleet', async () => {
    let text = snippet(kind);
    for (const [host, name] of Object.entries(HOSTS))
      text = text.replace(`${host}:3000`, new URL(await urlOf(name)).host);
    const temporary = ['client_body', 'proxy', 'fastcgi', 'scgi', 'uwsgi']
      .map((use) => `${use}_temp_path ${use};`)
      .join(' ');
    const whole =
      kind === 'haproxy'
        ? text
        : `pid nginx.pid; error_log stderr; events {} http { access_log off; ${temporary}\n${text} }`;
    const { ports, close } = await startProcess(kind, 1, ([port]) =>
      whole.replace('0.0.0.0:8080', `127.0.0.1:${port}`),
    );
    onTestFinished(close);
    const versions = {};
    for (const client of SDK_CLIENTS.filter(({ name }) => /2024|2025-11|auto|pinned/.test(name))) {
      const tap = await startTap({ url: `http://127.0.0.1:${ports[0]}/mcp`, headers: [] });
      const walk = () => sdkWalker(client).walk(tap.url, { kind: 'catalogue', token: 'guide', features: [] });
      const journeys = await Promise.all([walk(), walk(), walk()]).finally(tap.close);
      versions[client.name] = [...new Set(journeys.map(({ error, version }) => error ?? version))].join();
    }
    expect(versions).toEqual({
      'sdk-2024-11-05': '2024-11-05',
      'sdk-2025-11-25': '2025-11-25',
      'sdk2-auto': '2026-07-28',
      'sdk2-pinned': '2026-07-28',
    });
  });
});
