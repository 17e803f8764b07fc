import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quote } from 'shell-quote';
import { messageOf, UsageError } from '../core/errors.ts';
import { packagePathFrom } from '../system/paths.ts';

const STARTER = `#
# This runs as it is, on two of the lab's own servers. Put yours in their place.

servers:
  current: { builtin: legacy-2025-11-25, replicas: 2 }
  next: { builtin: dual, replicas: 2 }

  # A command runs in this file's folder and must listen on $PORT. Its path is /mcp unless you give "path".
  # current: { command: node old/server.js, replicas: 2, env: { LOG_LEVEL: warn } }

  # An image needs Docker.
  # next: { image: shop/mcp:2.0, port: 3000, replicas: 2 }

  # A URL is already running. Variables come from the environment, and their values appear in no output.
  # staging: { url: "https://staging.example.com/mcp", headers: { Authorization: "Bearer \${TOKEN}" } }

# Clients besides the built-in SDKs. A command gets $MCP_URL, and exits with 0 if all went well.
# clients:
#   agent: { command: python agent.py, era: dual }

# A tool that is safe to call many times. Without one, no tool of your servers is called.
# call: { tool: search, arguments: { query: test } }

# Every client meets each server alone, and then each of these.
deployments:
  era-aware:
    pools:
      modern: { servers: [next], policy: round-robin }
      legacy: { servers: [current], policy: sticky }
    routes:
      - { era: modern, pool: modern }
      - { pool: legacy }

  # What a rolling update passes through. It loses calls, and so fails the run.
  # one-pool: { servers: [current, next], policy: round-robin }
`;

export function writeStarter(file: string): void {
  const path = packagePathFrom(dirname(file), 'schemas/lab.schema.json');
  // An editor reads the name only as far as its first space.
  const schema = isAbsolute(path) ? pathToFileURL(path) : path;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `# yaml-language-server: $schema=${schema}\n${STARTER}`, { flag: 'wx' });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    // Half a file would stand in the way of the next try.
    if (syscall === 'write') rmSync(file);
    throw new UsageError(`Cannot write ${file}: ${code === 'EEXIST' ? 'it already exists' : messageOf(error)}.`);
  }
  console.log(`Wrote ${file}. To run it: mcp-lab run --lab ${quote([file])}`);
}
