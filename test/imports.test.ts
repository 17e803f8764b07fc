import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';

const MAY_IMPORT = {
  core: [],
  servers: [],
  system: ['core'],
  scenarios: ['core'],
  report: ['core', 'system'],
  clients: ['core', 'system'],
  lb: ['core', 'system'],
  lab: ['core', 'system', 'servers', 'clients', 'lb', 'scenarios', 'report'],
  cli: ['core', 'system', 'clients', 'lb', 'scenarios', 'report', 'lab'],
  api: ['core', 'system', 'clients', 'lb', 'scenarios', 'report', 'lab', 'cli'],
};

function importsOf(folder) {
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return files
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => join(folder, file))
    .flatMap((file) =>
      [...readFileSync(file, 'utf8').matchAll(/(?:from |import\(|^import )'([^']+)'/gm)].map(([, name]) => ({
        file,
        name,
      })),
    );
}

test.each(Object.entries(MAY_IMPORT))('%s imports only from the layers beneath it', (folder, allowed) => {
  const strays = importsOf(folder).filter(({ file, name }) => {
    const layer = join(dirname(file), name).split(sep)[0];
    return name.startsWith('.') && layer in MAY_IMPORT && layer !== folder && !allowed.includes(layer);
  });
  expect(strays).toEqual([]);
});

test('core does no I/O', () => {
  expect(importsOf('core').filter(({ name }) => name.startsWith('node:'))).toEqual([]);
});
