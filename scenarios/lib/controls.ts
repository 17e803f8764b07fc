// Requests that are wrong on purpose. A server that refuses a wrong header shows that the right one reaches it.
import { withHeader } from '../../core/headers.ts';
import { ERROR, HEADER, MODERN_ERROR_CODES, NEWEST_LEGACY } from '../../core/protocol.ts';
import { type Draft, initialize, initialized, legacyRequest, modernRequest } from '../../core/requests.ts';
import { isAccepted, selectedVersion } from '../../core/views.ts';
import type { Checked } from './fates.ts';
import { type Sent, toBase64 } from './http.ts';
import { end } from './sessions.ts';
import { settings } from './settings.ts';
import { ask, type Survey } from './survey.ts';
import { sample } from './tally.ts';

/** Asking for a prompt that no server has carries `Mcp-Name` without calling anything. */
export const ABSENT_PROMPT = 'mcp-lab-absent';

const altered = (draft: Draft, name: string, value?: string): Draft => ({
  ...draft,
  headers: withHeader(draft.headers, name, value),
});

function checkedOnModernLane({ inputSchemas }: Survey): Checked {
  const discover = modernRequest(1, 'server/discover', { toBase64 });
  const prompt = modernRequest(2, 'prompts/get', { toBase64, params: { name: ABSENT_PROMPT } });
  const trials = new Map<string, [Draft, string]>([
    [HEADER.version, [discover, '2099-01-01']],
    [HEADER.method, [discover, 'tools/list']],
    [HEADER.name, [prompt, `${ABSENT_PROMPT}-too`]],
  ]);
  settings.calls.forEach(({ tool, arguments: values }, at) => {
    const params = { name: tool, arguments: values };
    const call = modernRequest(3, 'tools/call', { toBase64, params, inputSchema: inputSchemas[at] });
    for (const [name] of call.headers) if (name.startsWith(HEADER.paramPrefix)) trials.set(name, [call, 'mcp-lab']);
  });
  const conversation: Sent[] = [];
  ask(discover, conversation);
  const refused = [...trials].filter(([name, [draft, wrong]]) => {
    const { error } = ask(altered(draft, name, wrong), conversation, `${name} contradicts the body`);
    return MODERN_ERROR_CODES.includes(error?.code ?? ERROR.internal);
  });
  sample('modern controls', conversation);
  return refused.map(([name]) => `modern ${name}`);
}

function checkedOnLegacyLane(): Checked {
  const conversation: Sent[] = [];
  const greeted = ask(initialize(1, NEWEST_LEGACY), conversation);
  const version = selectedVersion(greeted);
  if (version === undefined) return [];
  const session = { version, id: greeted.sessionIssued };
  ask(initialized(session), conversation);
  const trials: [string, string | undefined, string][] = [[HEADER.version, '1999-01-01', 'an unsupported version']];
  if (session.id !== undefined) trials.push([HEADER.session, undefined, 'no session id']);
  const works = isAccepted(ask(legacyRequest(2, session, 'ping'), conversation));
  const refused = trials.filter(([name, wrong, why], at) => {
    return works && ask(altered(legacyRequest(3 + at, session, 'ping'), name, wrong), conversation, why).status === 400;
  });
  if (session.id !== undefined) end(session, conversation);
  sample('legacy controls', conversation);
  return refused.map(([name]) => `legacy ${name}`);
}

export function findChecked(found: Survey): Checked {
  return [
    ...(found.clients.includes('modern') ? checkedOnModernLane(found) : []),
    ...(found.clients.includes('legacy') ? checkedOnLegacyLane() : []),
  ];
}
