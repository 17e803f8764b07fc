import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UsageError } from '../../core/errors.ts';
import { asObject } from '../../core/jsonrpc.ts';
import type { Definitions } from './drift.ts';

function definitionsIn(path: string): Definitions {
  try {
    const schema = asObject(JSON.parse(new TextDecoder().decode(readFileSync(path))));
    const definitions = asObject(schema?.$defs ?? schema?.definitions);
    if (definitions === undefined) throw new Error('it has neither "$defs" nor "definitions"');
    return definitions;
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** The published revisions in a checkout of the spec's repository, or in its schema folder. A draft is left out. */
export function readSchemas(folder: string): Map<string, Definitions> {
  const root = existsSync(join(folder, 'schema')) ? join(folder, 'schema') : folder;
  const revisions = existsSync(join(root, '/'))
    ? readdirSync(root).filter((name) => /^\d{4}-\d\d-\d\d$/.test(name))
    : [];
  if (revisions.length === 0)
    throw new UsageError(`${folder} holds no REVISION/schema.json, such as 2026-07-28/schema.json.`);
  return new Map(revisions.sort().map((revision) => [revision, definitionsIn(join(root, revision, 'schema.json'))]));
}
