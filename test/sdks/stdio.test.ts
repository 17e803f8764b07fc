import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startChild } from '../../system/child.ts';
import { packagePath } from '../../system/paths.ts';
import { runCli } from '../support/cli.ts';

const SETUP_MS = 600_000;
const built = (name) => packagePath(`sdks/.built/${name}`);
const python = (line) => [`${built(`python-${line}`)}/bin/python`, packagePath(`sdks/python/server_${line}.py`)];

for (const [name, command, era, rules] of [
  ['python-1', python(1), 'legacy', []],
  ['python-2', python(2), 'dual', ['stdio/late-discover']],
  ['go-1.6', [`${built('go-1.6')}/server`], 'legacy', []],
  ['go-1.9', [`${built('go-1.9')}/server`], 'dual', []],
]) {
  // Outside CI, running the tests downloads no SDK: `npm run start:cross-sdk` does.
  test.runIf(process.env.CI || existsSync(built(name)))(
    `the probe raises no false alarm on ${name} over stdio`,
    async () => {
      const setup = startChild('sh', { args: [packagePath('sdks/setup.sh'), name] });
      expect((await setup.exited).code, setup.lastOutput()).toBe(0);
      const result = (await runCli(['probe', '--json', '--call', 'echo', '--', ...command, 'stdio'])).json();
      expect([result.era, result.findings.map(({ rule }) => rule)]).toEqual([era, rules]);
    },
    SETUP_MS,
  );
}
