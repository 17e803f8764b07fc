import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../system/paths.ts';
import { followMigrationPage, MIGRATION_PAGE } from '../support/worked-example.ts';

test('the worked example runs as commands', () => followMigrationPage('As commands'), 600_000);

test("the page shows the example's own lab file", () => {
  expect(MIGRATION_PAGE).toContain(readFileSync(packagePath('examples/shop/lab.yaml'), 'utf8'));
});
