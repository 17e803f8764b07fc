import { fileURLToPath } from 'node:url';

/** A file of this package. It holds for source and build alike, since system/ and dist/ are both one level down. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}
