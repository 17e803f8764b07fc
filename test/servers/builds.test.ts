import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sdkWalker } from '../../clients/journey.ts';
import { SDK_CLIENTS } from '../../clients/sdk/clients.ts';
import { FEATURES } from '../../core/catalogue.ts';
import { laneOfVersion } from '../../core/protocol.ts';
import { BUILDS } from '../../servers/builds.ts';
import { packagePath } from '../../system/paths.ts';
import { startServer } from '../support/servers.ts';

const { dependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));

test.each([...BUILDS, ...SDK_CLIENTS])('$name declares the release that is pinned', ({ sdk, versions }) => {
  const isAliased = sdk.package === '@modelcontextprotocol/sdk';
  const pinned = isAliased ? dependencies[`sdk-${versions.at(-1)}`] : `npm:${sdk.package}@${dependencies[sdk.package]}`;
  expect(pinned).toBe(`npm:${sdk.package}@${sdk.version}`);
});

describe('every client meets every build as both declare', () => {
  test.each(BUILDS)('$name', async (build) => {
    const server = await startServer(build.name);
    try {
      for (const client of SDK_CLIENTS) {
        const plan = { kind: 'catalogue', token: client.name, features: FEATURES };
        const journey = await sdkWalker(client).walk(server.url, plan, { timeoutMs: 60_000 });
        const shared = client.versions.filter((version) => build.versions.includes(version));
        const version = client.transport === build.transport ? shared.at(-1) : undefined;
        const lane = version && laneOfVersion(version);
        const succeeded = version !== undefined && !(build.specimen && lane === 'modern');
        const offered = succeeded ? build.features[lane].filter((one) => client.features[lane].includes(one)) : [];
        const runs = await (await fetch(new URL(`/executions?prefix=${client.name}`, server.url))).json();
        expect({
          client: client.name,
          succeeded: journey.succeeded,
          version: journey.version,
          working: FEATURES.filter((feature) => journey.features[feature]?.ok).sort(),
          timeouts: Object.values({ ...journey.steps, ...journey.features }).filter(({ timedOut }) => timedOut),
          runs,
        }).toEqual({
          client: client.name,
          succeeded,
          version,
          working: offered.sort(),
          timeouts: [],
          runs: succeeded ? { [client.name]: 1 } : {},
        });
      }
    } finally {
      await server.stop();
    }
  });
});
