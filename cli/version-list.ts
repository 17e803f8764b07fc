import { UsageError } from '../core/errors.ts';

/** Reads an option that lists protocol versions. It may be repeated. */
export function versionList(option: string): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => {
    const versions = text.match(/[^\s,;"'[\]]+/g) ?? [];
    if (versions.length > 0 && versions.every((version) => /^\d{4}-\d\d-\d\d$/.test(version)))
      return [...earlier, ...versions];
    throw new UsageError(
      `${option} takes versions with commas between them, such as 2025-06-18,2025-11-25, not "${text}".`,
    );
  };
}
