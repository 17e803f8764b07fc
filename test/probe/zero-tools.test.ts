import { expect, test } from 'vitest';
import { mutant } from '../support/mutant.ts';
import { sharedBuilds } from '../support/servers.ts';
import { probed } from './support.ts';

const stock = sharedBuilds();

test('tools that are served but not declared', async () => {
  const url = await mutant(await stock('dual'), {
    answer: ({ message }, { method }) => void (method === 'initialize' && delete message?.result?.capabilities.tools),
  });
  const { found, fits, actual } = await probed(url);
  expect(found).toEqual(['violation result/undeclared-tools']);
  expect(actual).toBe('initialize declares no tools, yet tools/list returns some');
  expect(fits).toMatchObject({ 'legacy 2025-11-25': 'degraded', 'modern-only': 'works' });
});

test('tools that are registered on the legacy lane only', async () => {
  const url = await mutant(await stock('dual'), {
    answer: ({ message }, { isModern }) => void (isModern && message?.result?.tools?.splice(0)),
  });
  const { found, fits, tools } = await probed(url);
  expect(tools.modern).toBe(0);
  expect(tools.legacy).toBeGreaterThan(0);
  expect(found).toEqual(['hazard result/tools-on-one-lane']);
  expect(fits).toMatchObject({ 'legacy 2025-11-25': 'works', 'dual-era': 'degraded' });
});
