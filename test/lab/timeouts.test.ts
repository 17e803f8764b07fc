import { loadavg } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { labOfUrl } from '../../lab/file/load.ts';
import { runLab } from '../../lab/run.ts';
import { mutant } from '../support/mutant.ts';
import { startServer } from '../support/servers.ts';

vi.mock('node:os', async (original) => ({ ...(await original()), loadavg: vi.fn() }));

test.each([
  [0, 'broken', 'faulty'],
  [10_000, 'not-run', 'could-not-tell'],
])('a server that hangs, at a load average of %i, is %s', async (load, outcome, status) => {
  vi.mocked(loadavg).mockReturnValue([load, load, load]);
  const server = await startServer('dual');
  onTestFinished(() => server.stop());
  // It answers the probe, and leaves the SDK client, which uses fetch, waiting.
  const url = await mutant(server.url, { request: ({ headers }) => headers['sec-fetch-mode'] && 'handled' });
  const options = { stages: ['matrix'], only: 'sdk2-pinned', timeoutMs: 5000, command: '', progress() {}, save() {} };
  const { run } = await runLab(labOfUrl({ url, headers: [] }), options);
  expect(run.cells).toMatchObject([{ outcome }]);
  expect(run.cells[0].journeys).toBeLessThan(20);
  expect(run.verdict.status).toBe(status);
});
