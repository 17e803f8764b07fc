/** Bad usage or an unreadable input file: exit code 2. The message names the cause and, where it can, the fix. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** The target is unreachable, not MCP or needs credentials, or the lab itself failed: exit code 3. */
export class CouldNotTell extends Error {
  override name = 'CouldNotTell';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
