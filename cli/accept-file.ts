import { z } from 'zod';
import { acceptanceSchema } from '../lab/file/acceptance.ts';
import { readYaml } from '../lab/file/yaml.ts';
import type { Acceptance } from '../report/accept.ts';

// A file with no entries left, only comments, reads as an empty mapping.
const fileSchema = z.preprocess(
  (value) => (JSON.stringify(value) === '{}' ? [] : value),
  z.array(acceptanceSchema, 'Expected a list, such as "- { rule: modern/result-type, reason: … }"'),
);

export function readAcceptances(file: string): Acceptance[] {
  return readYaml(file, fileSchema).value as Acceptance[];
}
