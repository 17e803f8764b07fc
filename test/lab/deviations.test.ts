import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KnownDeviations, readDeviations } from '../../lab/deviations.ts';
import { scratchFolder } from '../support/cli.ts';

const rule = 'modern/subscription';

function knowing(fields) {
  const file = join(scratchFolder(), 'deviations.yaml');
  const entry = { id: 'race', sdk: 'x', subjects: ['racy'], reason: 'x', exchange: 'x', spec: 'https://example.com' };
  writeFileSync(file, JSON.stringify({ deviations: [{ ...entry, ...fields }] }));
  return new KnownDeviations(readDeviations(file));
}

test('a race explains its finding for its own subjects, and is not stale for having been missed', () => {
  const known = knowing({ rule });
  expect(known.explain({ place: 'a/racy', subjects: ['racy'], rules: [] })).toEqual([]);
  expect(known.explain({ place: 'a/other', subjects: ['other'], rules: [rule] })).toEqual([]);
  expect(known.statuses()).toMatchObject([{ status: 'untested' }]);
  expect(known.explain({ place: 'b/racy', subjects: ['racy'], rules: [rule] })).toMatchObject([{ id: 'race' }]);
  expect(known.statuses()).toMatchObject([{ status: 'seen' }]);
});

test('an outcome alone needs a place', () => {
  expect(() => knowing({ outcome: 'broken' })).toThrow('"outcome" with "seenIn"');
});
