import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { generate } from '../../lab/compose/generate.ts';
import { jsonSchemas } from '../../lab/file/json-schemas.ts';
import { BUILTIN_LAB } from '../../lab/file/load.ts';
import { packagePath } from '../../system/paths.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { labFile } from './support.ts';

const { files } = generate(BUILTIN_LAB, packagePath(''));

test.each(Object.entries({ ...files, ...jsonSchemas() }))('%s is what `npm run generate` writes', (path, text) => {
  expect(readFileSync(packagePath(path), 'utf8')).toBe(text);
});

test('every service is confined, and publishes only on loopback', () => {
  const { lab, ...others } = parse(files['docker-compose.yml'], { merge: true }).services;
  expect(lab.entrypoint.join(' ')).toContain('as-owner.sh');
  expect(Object.keys(others)).toEqual(expect.arrayContaining(['haproxy', 'nginx', 'report', 'dual-2']));
  for (const { healthcheck, user, ports = [], cap_drop } of Object.values(others)) {
    expect({ healthcheck, cap_drop }).toMatchObject({ healthcheck: { test: expect.any(Array) }, cap_drop: ['ALL'] });
    expect([undefined, 'haproxy', 'nginx']).toContain(user);
    for (const port of ports) expect(port).toMatch(/^127\.0\.0\.1:/);
  }
  expect(files['docker-compose.yml']).not.toContain('docker.sock');
});

test("a user's files name variables without holding their values", async () => {
  const { folder } = labFile(`servers:
  old: { command: 'node old.js $PORT \${MODE}', replicas: 2 }
  new: { image: shop/mcp, port: 80, env: { KEY: "\${KEY}", PRICE: $5 } }
  far: { url: "\${FAR}", headers: { Authorization: "Bearer \${KEY}" } }
deployments:
  both: { servers: [old, new], policy: sticky }`);
  const { code } = await runCli(['generate'], { cwd: folder, env: { KEY: 'sesame', MODE: 'sesame' } });
  const text = readFileSync(join(folder, 'docker-compose.yml'), 'utf8');
  const { services } = parse(text, { merge: true });
  expect(code).toBe(0);
  expect(text).not.toContain('sesame');
  expect(services['old-2'].command).toEqual(['sh', '-c', `node old.js $$PORT $\${MODE}`]);
  expect(services['new-1'].environment).toMatchObject({ KEY: `\${KEY}`, PRICE: '$$5', PORT: 80 });
  expect(Object.keys(services.lab.environment)).toEqual(expect.arrayContaining(['KEY', 'MODE', 'FAR']));
  expect(readFileSync(join(folder, 'lb/haproxy.cfg'), 'utf8')).toContain('new-1:80');
});

test('the lab service is given each variable that the lab file reads, and no other', () => {
  const { folder, file } = labFile(`servers:
  near: { command: 'serve \${HOST} \${PORT}', env: { KEY: "\${KEY}" } }
  far: { url: "http://localhost:\${PORT}/mcp" }`);
  const { services } = parse(generate(file, folder).files['docker-compose.yml'], { merge: true });
  expect(Object.keys(services.lab.environment)).toEqual(['GITHUB_SHA', 'KEY', 'PORT']);
});

test("one lab file's generated files are not replaced by another's", async () => {
  const lab = 'servers: { a: { builtin: dual } }';
  const { folder: cwd } = labFile(lab, { 'other.yaml': lab });
  for (const _ of [1, 2]) expect((await runCli(['generate'], { cwd })).code).toBe(0);
  expect((await runCli(['generate', '--lab', 'other.yaml'], { cwd })).code).toBe(2);
  expect(readFileSync(join(cwd, 'docker-compose.yml'), 'utf8')).not.toContain('other.yaml');
});

test('generated files find a package outside the project wherever their folder is moved', async () => {
  const cwd = scratchFolder();
  await runCli(['init', 'a $b/lab.yaml'], { cwd });
  await runCli(['generate', '--lab', 'a $b/lab.yaml', '--out', '.'], { cwd });
  const { lab } = parse(readFileSync(join(cwd, 'docker-compose.yml'), 'utf8')).services;
  expect(lab.build.replaceAll('$$', '$')).toBe(resolve(packagePath('')));
  expect(lab.volumes[0]).toBe('./a $$b/lab.yaml:/lab/lab.yaml:ro');
  const [, schema] = /\$schema=(\S+)/.exec(readFileSync(join(cwd, 'a $b/lab.yaml'), 'utf8'));
  expect(fileURLToPath(schema)).toBe(packagePath('schemas/lab.schema.json'));
});

test.each([
  ['generate', 'docker-compose.yml'],
  ['init', 'lab.yaml'],
])("%s leaves a user's own %s alone", async (command, name) => {
  const { folder } = labFile('servers: { a: { builtin: dual } }');
  const own = 'servers: { mine: { builtin: dual } }';
  writeFileSync(join(folder, name), own);
  expect((await runCli([command], { cwd: folder })).code).toBe(2);
  expect(readFileSync(join(folder, name), 'utf8')).toBe(own);
});

test('the starter file runs as it is', async () => {
  const cwd = scratchFolder();
  await runCli(['init'], { cwd });
  const { code, json } = await runCli(['run', '--lab', 'lab.yaml', '--only', 'sdk2-auto/era-aware', '--json'], { cwd });
  expect({ code, cells: json().cells }).toMatchObject({ code: 0, cells: [{ outcome: 'works', journeys: 20 }] });
});
