// Compares what the rules require with the official schemas: `npm run check:spec -- DIR`.
import { resolve } from 'node:path';
import { EXIT } from '../cli/exit.ts';
import { UsageError } from '../core/errors.ts';
import { driftOf } from './spec/drift.ts';
import { readSchemas } from './spec/read.ts';

try {
  const [folder] = process.argv.slice(2);
  if (folder === undefined)
    throw new UsageError("Usage: npm run check:spec -- DIR, where DIR is the spec's repository.");
  // npm runs a script in the package's folder, and says where it was typed.
  const schemas = readSchemas(resolve(process.env.INIT_CWD ?? '.', folder));
  const drift = driftOf(schemas);
  if (drift.length === 0) console.log(`The rules agree with the schemas of ${[...schemas.keys()].join(', ')}.`);
  else {
    console.log(['The schemas have drifted from core/shapes.ts and core/protocol.ts:', ...drift].join('\n  '));
    process.exitCode = EXIT.faulty;
  }
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = EXIT.usage;
}
