import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, listen } from '../../system/ports.ts';

test('a port for another program is one that the system gives to nobody else meanwhile', async () => {
  const ports = await Promise.all(Array.from({ length: 200 }, freePort));
  expect(new Set(ports).size).toBe(200);
  expect(Math.max(...ports)).toBeLessThan(32_768);
});

test('a port that is in use is passed over, and named to whoever asks for it', async () => {
  const server = createServer();
  onTestFinished(() => void server.close());
  const next = (await freePort()) + 1;
  await listen(server, next).catch(() => 'Something else holds it, which serves as well.');
  expect(await freePort()).not.toBe(next);
  await expect(listen(createServer(), next)).rejects.toThrow(`Port ${next} is in use`);
});
