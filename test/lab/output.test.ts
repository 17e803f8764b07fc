import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CouldNotTell, UsageError } from '../../core/errors.ts';
import { openOutput } from '../../lab/output.ts';
import { scratchFolder } from '../support/cli.ts';

function contents(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name)).filter((path) => !path.endsWith('-files'));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, 'utf8')]));
}

async function write(folder, files) {
  const output = openOutput(folder);
  try {
    await output.publish(() => {
      for (const [name, text] of Object.entries(files)) output.save(name, text);
    });
  } finally {
    output.close();
  }
}

const FIRST = { 'results.json': '1', 'traces/a.har': '1' };

test("a run replaces the last one's files and no others", async () => {
  const folder = scratchFolder();
  await write(folder, FIRST);
  writeFileSync(join(folder, 'traces/mine.har'), 'mine');
  await write(folder, { 'results.json': '2', 'traces/b.har': '2' });
  expect(contents(folder)).toEqual({ 'results.json': '2', 'traces/b.har': '2', 'traces/mine.har': 'mine' });
});

test('a file that cannot be written leaves the earlier results whole', async () => {
  const folder = scratchFolder();
  await write(folder, FIRST);
  await expect(write(folder, { 'results.json': '2', 'results.json/x': '2' })).rejects.toThrow(CouldNotTell);
  expect(contents(folder)).toEqual(FIRST);
});

test('a run that went on after a failed write publishes nothing', async () => {
  const output = openOutput(scratchFolder());
  output.save('a', '');
  expect(() => output.save('a/b', '')).toThrow(CouldNotTell);
  await expect(output.publish(() => {}).finally(output.close)).rejects.toThrow('Earlier results are kept');
});

test('two runs at once leave the whole of one', async () => {
  const folder = scratchFolder();
  const second = { 'results.json': '2', 'traces/b.har': '2' };
  await Promise.all([write(folder, FIRST), write(folder, second)]);
  expect([FIRST, second]).toContainEqual(contents(folder));
});

test("a user's own index.html is never replaced", () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'index.html'), 'mine');
  expect(() => openOutput(folder)).toThrow(UsageError);
});

test('a list of earlier files cannot reach outside the folder', async () => {
  const above = scratchFolder();
  mkdirSync(join(above, 'out'));
  writeFileSync(join(above, 'mine'), 'mine');
  writeFileSync(join(above, 'out/.mcp-lab-files'), '../mine\n/../mine\n');
  await write(join(above, 'out'), FIRST);
  expect(readFileSync(join(above, 'mine'), 'utf8')).toBe('mine');
});

test('a folder that cannot be made is refused before any work', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'file'), '');
  expect(() => openOutput(join(folder, 'file/out'))).toThrow(/Cannot write the results to/);
});
