import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readCapture } from '../core/capture/read.ts';
import { loadLab } from '../lab/file/load.ts';
import { runFiles } from '../report/run/files.ts';
import { readResults } from '../report/run/read.ts';

const STORED = 'test/fixtures/format-1';
const parsed = (file) => JSON.parse(readFileSync(file, 'utf8'));

test.each([STORED, 'results/reference', 'results/reference/cross-sdk'])('the results in %s open whole', (folder) => {
  const run = readResults(folder);
  expect(run).toMatchObject(parsed(`${folder}/results.json`));
  expect(runFiles(run)['matrix.md']).toContain(run.cells.at(-1).deployment);
});

test('a stored capture opens with every request and reply', () => {
  const { entries } = parsed(`${STORED}/cell.har`).log;
  const { trace } = readCapture(readFileSync(`${STORED}/cell.har`, 'utf8'));
  expect(trace.map(({ request, reply }) => [request.body, reply?.body ?? ''])).toEqual(
    entries.map(({ request, response }) => [request.postData?.text ?? '', response.content.text ?? '']),
  );
});

test('a stored lab file opens with its servers, routes, faults and stages', () => {
  const { deployments, rehearsals, load } = loadLab(`${STORED}/lab.yaml`);
  expect(deployments).toMatchObject([
    { name: 'old' },
    { name: 'new' },
    { name: 'by-era', routing: { routes: [{ era: 'modern', pool: 'modern' }, { pool: 'legacy' }] } },
    { name: 'lossy', specimen: true, routing: { faults: [{ fault: 'drop', header: 'Mcp-Name' }] } },
  ]);
  expect([rehearsals, load]).toMatchObject([[{ old: 'old', new: 'new' }], [{ scenario: 'handshake' }]]);
});
