import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadLab } from '../../lab/file/load.ts';
import { DEVIATIONS_PAGE, deviationsPage } from '../../scripts/deviations-page.ts';
import { packagePath } from '../../system/paths.ts';
import { runCli, scratchFolder } from '../support/cli.ts';

const LAB = packagePath('lab.cross-sdk.yaml');
const read = (path) => readFileSync(packagePath(path), 'utf8');

test('the page of deviations is what `npm run generate` writes', () => {
  expect(read(DEVIATIONS_PAGE)).toBe(deviationsPage());
});

describe('the cross-SDK lab', () => {
  const lab = loadLab(LAB);

  test('names the releases that its setup installs', () => {
    const pinned = {
      'python-1': /^mcp==(.*)/m.exec(read('sdks/python/requirements-1.txt'))[1],
      'python-2': /^mcp==(.*)/m.exec(read('sdks/python/requirements-2.txt'))[1],
      'go-1.6': /go-sdk v(\S+)/.exec(read('sdks/go/go-1.6.mod'))[1],
      'go-1.9': /go-sdk v(\S+)/.exec(read('sdks/go/go.mod'))[1],
    };
    const subjects = [...lab.servers.values(), ...lab.clients].filter(({ setup }) => setup);
    const built = subjects.map(({ setup }) => setup.split(' ').at(-1));
    expect(new Set(built)).toEqual(new Set(Object.keys(pinned)));
    expect(subjects.map(({ sdk, command }) => [sdk.split(' ').at(-1), command.split('/')[2]])).toEqual(
      built.map((name) => [pinned[name], name]),
    );
  });

  test('without the toolchains gives not-run cells that say why', async () => {
    const args = ['run', '--lab', LAB, '--only', '{sdk2-auto,go1.9-auto}/{ts-dual,py2}', '--json'];
    const { json } = await runCli([...args, '--out', `${scratchFolder()}/out`], { env: { PATH: scratchFolder() } });
    const cells = json().cells.map(({ client, deployment, outcome, reason }) => [client, deployment, outcome, reason]);
    expect(cells.sort()).toEqual([
      ['go1.9-auto', 'py2', 'not-run', expect.stringContaining('is not on the PATH')],
      ['go1.9-auto', 'ts-dual', 'not-run', expect.stringContaining('go is not on the PATH')],
      ['sdk2-auto', 'py2', 'not-run', expect.stringContaining('python3 is not on the PATH')],
      ['sdk2-auto', 'ts-dual', 'works', undefined],
    ]);
  });
});
