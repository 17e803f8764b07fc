import { endSession } from '../../../core/requests.ts';
import {
  byHost,
  discover,
  editBody,
  GONE,
  hello,
  legacyJourney,
  listTools,
  modernList,
  NO_SESSION,
  ready,
  replace,
  setHeader,
} from '../../capture/conversations.ts';
import { exchange, type RuleExample } from '../../support/traces.ts';

const VERSION = 'MCP-Protocol-Version';
const [OLD, NEW] = ['2025-06-18', '2025-11-25'];
const counterOffered = () => byHost(...legacyJourney(NEW, OLD, 'a'));
const modernJourney = () => byHost(discover(), modernList());
const hangUp = (version, id) => exchange(endSession({ version, id }), {});
const MISSING_CAPABILITY = {
  status: 400,
  error: { code: -32021, message: 'Needs sampling', data: { requiredCapabilities: { sampling: {} } } },
};

export const examples: RuleExample[] = [
  {
    rule: 'client/version-header-stale',
    passes: counterOffered,
    edit: (trace) => setHeader(trace[2], VERSION, NEW),
  },
  { rule: 'client/version-header-missing', passes: counterOffered, edit: (trace) => setHeader(trace[2], VERSION) },
  {
    rule: 'client/version-header-doubled',
    passes: counterOffered,
    edit: (trace) => trace[2].request.headers.push(['mcp-protocol-version', OLD]),
  },
  {
    rule: 'client/session-header-missing',
    passes: counterOffered,
    edit: (trace) => replace(trace, 2, listTools(OLD, undefined, NO_SESSION)),
  },
  { rule: 'client/lifecycle-order', passes: counterOffered, edit: (trace) => trace.splice(1, 1) },
  { rule: 'client/accept-header', passes: counterOffered, edit: (trace) => setHeader(trace[2], 'Accept', 'text/html') },
  {
    rule: 'client/went-on-unsupported',
    passes: () => byHost(hello(NEW, '1999-01-01', 'a'), hangUp('1999-01-01', 'a')),
    edit: (trace) => replace(trace, 1, ready('1999-01-01', 'a')),
  },
  {
    rule: 'client/refused-counter-offer',
    passes: () => byHost(...legacyJourney(OLD, OLD, 'a'), hello(NEW, OLD, 'b'), ready(OLD, 'b')),
    edit: (trace) => replace(trace, 4, hangUp(OLD, 'b')),
  },
  {
    rule: 'client/never-asked-modern',
    passes: modernJourney,
    edit(trace) {
      editBody(trace[0], (message) => delete message.params);
      setHeader(trace[0], VERSION);
    },
  },
  {
    rule: 'client/modern-envelope',
    passes: modernJourney,
    edit(trace) {
      replace(trace, 1, modernList({ status: 400, error: { code: -32602, message: 'No _meta' } }));
      editBody(trace[1], (message) => delete message.params);
    },
  },
  {
    rule: 'client/modern-headers',
    passes: modernJourney,
    edit(trace) {
      replace(trace, 1, modernList({ status: 400, error: { code: -32020, message: 'No Mcp-Method' } }));
      setHeader(trace[1], 'Mcp-Method');
    },
  },
  {
    rule: 'client/no-fallback',
    passes: () =>
      byHost(hello(NEW), discover(NO_SESSION), hello(NEW), discover(NO_SESSION)).map((one, at) => ({
        ...one,
        startedAt: one.startedAt + at * 2000,
      })),
    edit: (trace) => trace.splice(2, 1),
  },
  {
    rule: 'client/fallback-on-modern-error',
    passes: () => byHost(modernList(MISSING_CAPABILITY), modernList()),
    edit: (trace) => replace(trace, 1, hello(NEW)),
  },
  {
    rule: 'client/session-not-renewed',
    passes: () => byHost(...legacyJourney(NEW, NEW, 'a'), listTools(NEW, 'a', GONE), hello(NEW, NEW, 'b')),
    edit: (trace) => replace(trace, 4, listTools(NEW, 'a', GONE)),
  },
  {
    rule: 'client/era-not-rechecked',
    passes: () => byHost(modernList(), modernList(NO_SESSION), hello(NEW)),
    edit: (trace) => replace(trace, 2, modernList(NO_SESSION)),
  },
];
