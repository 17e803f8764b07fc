// Runs a maintainer's TypeScript program, such as a benchmark, on any supported Node: `node scripts/run.mjs FILE ARGS`.
import { parse, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle } from './build.mjs';

const [source] = process.argv.splice(2, 1);
const { dir, name } = parse(source);
const program = `${dir}-${name}`;
await bundle({ [program]: source });
await import(pathToFileURL(resolve('dist', `${program}.js`)));
