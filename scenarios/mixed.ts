// A population of legacy, dual-era and modern clients that arrive at a set rate. Each connects, lists, makes three
// calls and leaves. Without MCP_CALL it lists again in place of each call.
//
//   k6 run scenarios/mixed.ts -e MCP_URL=http://localhost:3000/mcp -e MCP_RATE=50 -e MCP_VUS=20
import { optionsFor } from './lib/settings.ts';
import { nextClient, type Survey, survey, workSteps } from './lib/survey.ts';
import { Walker } from './lib/walker.ts';

const CALLS = 3;

export const options = optionsFor(1.5);
export const setup = survey;

let walker: Walker | undefined;

export default function (found: Survey): void {
  walker ??= new Walker({ steps: (opening) => workSteps(opening, found, CALLS) });
  walker.walk(nextClient(found));
}
