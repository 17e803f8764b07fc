import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyCheckout, shell } from '../support/checkout.ts';
import { scratchFolder } from '../support/cli.ts';
import { lacks } from '../support/tools.ts';

test.skipIf(lacks('docker'))(
  'each night runs the Compose lab against the night before, and a night that fails to run keeps the baseline',
  async () => {
    const folder = copyCheckout(scratchFolder());
    const summary = join(folder, 'summary.md');
    const kept = () => JSON.parse(readFileSync(join(folder, 'site/locked/results.json'), 'utf8'));
    const night = (LAB_OPTIONS) =>
      shell('.ci/nightly compose locked', folder, { LAB_OPTIONS, GITHUB_STEP_SUMMARY: summary });

    expect(await night('--stages matrix')).toMatchObject({ code: 0 });
    const first = kept();
    expect(readFileSync(summary, 'utf8')).toContain('mixed-era-aware');

    expect(await night('--stages matrix')).toMatchObject({ code: 0 });
    const second = kept();
    expect(JSON.stringify(second.changes)).toContain(first.provenance.date);

    expect(await night('--stages none')).toMatchObject({ code: 2 });
    expect(kept()).toEqual(second);
  },
  1_200_000,
);
