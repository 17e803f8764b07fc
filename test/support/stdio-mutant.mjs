// A real stdio server behind one planted fault: `node stdio-mutant.mjs FAULT COMMAND...`.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';

const [fault, command, ...args] = process.argv.slice(2);
const write = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

await delay(Number(process.env.START_MS ?? 0));
const server = spawn(command, args, { stdio: ['pipe', 'inherit', 'inherit'] });
if (process.env.PID_FILE) appendFileSync(process.env.PID_FILE, `${process.pid}\n${server.pid}\n`);
if (fault === 'logs') console.log(`Server started with ${process.env.API_TOKEN}`);
if (fault === 'lingers') process.on('SIGTERM', () => {});

let sawDiscovery = false;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const isDiscovery = method === 'server/discover';
  sawDiscovery ||= isDiscovery;
  if (fault === 'exits' && isDiscovery) {
    console.error('expected an initialize request');
    process.exit(7);
  }
  if ((fault === 'ignores' && isDiscovery) || (fault === 'wedges' && sawDiscovery) || fault === 'lingers') continue;
  if (fault === 'locks' && sawDiscovery && method === 'initialize') {
    const data = { supported: ['2026-07-28'], requested: '2025-11-25' };
    write({ id, error: { code: -32022, message: 'This connection uses 2026-07-28', data } });
  } else server.stdin.write(`${line}\n`);
}
if (fault !== 'lingers') server.stdin.end();
