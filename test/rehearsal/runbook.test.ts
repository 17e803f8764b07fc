import { execSync } from 'node:child_process';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { plansFor } from '../../lab/rehearsal/plans.ts';
import { commandsFor, configurationFor } from '../../lab/rehearsal/runbook.ts';
import { startProcess } from '../../lb/process.ts';
import { send, serve } from '../lb/support.ts';
import { lacks } from '../support/tools.ts';

test.skipIf(lacks('haproxy'))('the printed runbook moves traffic on a real HAProxy, step by step', async () => {
  const [old, fresh] = await Promise.all(
    ['old', 'new'].map(async (name) => {
      const server = await serve((_, outgoing) => outgoing.setHeader('Mcp-Session-Id', name).end(name));
      onTestFinished(server.close);
      return { name: `${name}-1`, server: name, url: server.origin };
    }),
  );
  const cutover = { name: 'mcp', old: [old], new: [fresh] };
  const inFolder = (printed, folder) => printed.replace(/\/(etc|run)\/haproxy/g, folder);
  const { ports, folder, close } = await startProcess('haproxy', 1, ([port], setting) => {
    const printed = inFolder(configurationFor(cutover), setting.folder);
    execSync(/printf .*/.exec(printed)[0]);
    return printed
      .replace('0.0.0.0:8080', `127.0.0.1:${port}`)
      .replaceAll('old-1:3000', new URL(old.url).host)
      .replaceAll('new-1:3000', new URL(fresh.url).host);
  });
  onTestFinished(close);
  const url = `http://127.0.0.1:${ports[0]}/mcp`;
  const requests = [
    { headers: [['MCP-Protocol-Version', '2026-07-28']] },
    { body: '{"method":"initialize"}' },
    { headers: [['Mcp-Session-Id', 'old']] },
  ];
  const answered = [];
  for (const { actions } of plansFor(cutover, false)[0].steps) {
    for (const [, command] of commandsFor(cutover, actions)
      .join('\n')
      .matchAll(/^echo '(.*)' \| socat/gm)) {
      const api = connect(join(folder, 'admin.sock'));
      api.write(`${inFolder(command, folder)}\n`);
      expect((await text(api)).trim(), command).toBe('');
    }
    const builds = [];
    for (const request of requests) builds.push((await send(url, request)).text);
    answered.push(builds.join(' '));
  }
  expect(answered).toEqual([
    'old old old',
    'new old old',
    'new new old',
    'new new new',
    'new new new',
    'new old old',
    'new new new',
  ]);
});
