// Long legacy sessions: how many are lost, at which request, and how they spread over the instances.
//
//   k6 run scenarios/affinity.ts -e MCP_URL=http://localhost:3000/mcp
import { optionsFor } from './lib/settings.ts';
import { type Survey, survey, workSteps } from './lib/survey.ts';
import { stop } from './lib/tally.ts';
import { Walker } from './lib/walker.ts';

/** With the acknowledgement and the first list, a session lasts twenty hops. */
const CALLS = 18;

export const options = optionsFor(0.4);

export function setup(): Survey {
  const found = survey();
  if (!found.clients.includes('legacy')) stop('Only the legacy lane has sessions.', { isInapplicable: true });
  return found;
}

let walker: Walker | undefined;

export default function (found: Survey): void {
  walker ??= new Walker({ steps: (opening) => workSteps(opening, found, CALLS) });
  walker.walk('legacy');
}
