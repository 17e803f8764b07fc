// For each MCP header, what was sent against what arrived, by route and instance. The lab's servers say what arrived;
// on any other it is inferred from the replies. One more VU holds a stream open, to see whether it is buffered or cut.
//
//   k6 run scenarios/headers.ts -e MCP_URL=http://localhost:3000/mcp
import type { Decoded } from '../core/decoder.ts';
import { OK, outcomeOf } from '../core/outcome.ts';
import { ABSENT_PROMPT, findChecked } from './lib/controls.ts';
import { type Checked, fatesOf } from './lib/fates.ts';
import { optionsFor, settings } from './lib/settings.ts';
import { Step, type StepOptions } from './lib/step.ts';
import { watchPath } from './lib/stream.ts';
import { nextClient, type Survey, survey, workSteps } from './lib/survey.ts';
import { type Opening, Walker } from './lib/walker.ts';

/** The example from W3C Trace Context, marked as not sampled so that no tracing system stores the load. */
const TRACE_CONTEXT = { traceparent: '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-00' };

type Found = Survey & { checked: Checked };

export const options = optionsFor(1.5, {
  path: {
    executor: 'shared-iterations',
    exec: 'path',
    vus: 1,
    iterations: 1,
    maxDuration: `${settings.seconds + 600}s`,
  },
});

export function setup(): Found {
  const found = survey();
  // A dual-era client sends nothing that the other two do not.
  const clients = found.clients.length > 1 ? found.clients.filter((era) => era !== 'dual') : found.clients;
  return { ...found, clients, checked: findChecked(found) };
}

/** There is no such prompt, so any refusal is right unless it is about the headers or the lane. */
function outcomeOfAbsent(decoded: Decoded): string {
  const outcome = outcomeOf(decoded);
  const isUnknownPrompt = decoded.error !== undefined && (/^(error|http) /.test(outcome) || decoded.status === 200);
  return isUnknownPrompt || decoded.status === 403 ? OK : outcome;
}

function stepsFor(opening: Opening, found: Found, watching: StepOptions): Step[] {
  const work = workSteps(opening, found, Math.max(1, settings.calls.length), { ...watching, meta: TRACE_CONTEXT });
  if (opening.legacy) return work;
  const named = [ABSENT_PROMPT, `${ABSENT_PROMPT}-é`].map((name, at) => {
    const draft = opening.request(`name-${at}`, 'prompts/get', { params: { name } });
    return new Step(draft, { ...watching, outcomeOf: outcomeOfAbsent });
  });
  return [...work, ...named];
}

function walkerFor(found: Found): Walker {
  const watching: StepOptions = { fatesOf: (decoded, outcome) => fatesOf(decoded, outcome, found.checked) };
  return new Walker({ ...watching, steps: (opening) => stepsFor(opening, found, watching) });
}

let walker: Walker | undefined;

export default function (found: Found): void {
  walker ??= walkerFor(found);
  walker.walk(nextClient(found));
}

export function path({ clients }: Found): void {
  if (clients.includes('modern')) watchPath();
}
