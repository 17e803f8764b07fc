// How each era of client gets to its first result: the legacy handshake, modern discovery, and a probe with fallback.
//
//   k6 run scenarios/handshake.ts -e MCP_URL=http://localhost:3000/mcp
import { optionsFor } from './lib/settings.ts';
import { nextClient, type Survey, survey } from './lib/survey.ts';
import { Walker } from './lib/walker.ts';

export const options = optionsFor(2);
export const setup = survey;

const walker = new Walker();

export default function (found: Survey): void {
  walker.walk(nextClient(found));
}
