import { relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A file of this package. It holds for source and build alike, since system/ and dist/ are both one level down. */
export function packagePath(file: string): string {
  return fileURLToPath(new URL(`../${file}`, import.meta.url));
}

/**
 * How a file in `folder` should name one of this package. Only within the clone, or the project that installed the
 * package, is the path relative: from elsewhere that would break when the folder is moved or entered through a link.
 */
export function packagePathFrom(folder: string, file: string): string {
  const [project = ''] = packagePath('').split(`node_modules${sep}`);
  const path = resolve(packagePath(file));
  return `${resolve(folder)}${sep}`.startsWith(project) ? relative(folder, path) : path;
}
