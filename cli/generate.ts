import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf, UsageError } from '../core/errors.ts';
import { generate } from '../lab/compose/generate.ts';

export function writeGenerated({ lab, out = dirname(lab) }: { lab: string; out?: string }): void {
  const { heading, files, notes } = generate(lab, resolve(out));
  const paths = Object.entries(files).map(([name, text]) => ({ path: join(out, name), text }));
  // A full disk leaves an empty one.
  const isReplaceable = (text: string): boolean => text === '' || text.includes(heading.trim());
  try {
    const foreign = paths.find(({ path }) => existsSync(path) && !isReplaceable(readFileSync(path, 'utf8')));
    if (foreign) throw new Error(`${foreign.path} was not generated from ${lab}. Move it, or choose another --out.`);
    for (const { path, text } of paths) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      console.log(`Wrote ${path}`);
    }
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  for (const note of notes) console.error(note);
}
