import { test } from 'vitest';
import { lacks } from '../support/tools.ts';
import { followMigrationPage } from '../support/worked-example.ts';

test.skipIf(lacks('docker'))('the worked example runs as images', () => followMigrationPage('As images'), 1_200_000);
