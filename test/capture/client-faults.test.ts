import { describe, expect, test } from 'vitest';
import { toHar } from '../../core/capture/har.ts';
import { readCapture } from '../../core/capture/read.ts';
import { explain } from '../../core/explain/explain.ts';
import { legacyRequest } from '../../core/requests.ts';
import { explainSchema } from '../../core/results/explain.ts';
import { exchange, modern } from '../support/traces.ts';
import {
  byHost,
  DISCOVERED,
  discover,
  GONE,
  hello,
  legacyJourney,
  listTools,
  modernList,
  NO_SESSION,
  ready,
  setHeader,
} from './conversations.ts';

const [OLD, NEW, MODERN] = ['2025-06-18', '2025-11-25', '2026-07-28'];
const refusal = (message, code = -32000, data?: object) => ({ status: 400, error: { code, message, data } });
const BAD_VERSION = refusal(`Unsupported protocol version (supported versions: ${OLD}, 2025-03-26)`);

function explained(exchanges, known = {}) {
  const explanation = explainSchema.parse(explain(readCapture(toHar(byHost(...exchanges))), known));
  const faults = explanation.findings.filter(({ level }) => level !== 'advice');
  return {
    ...explanation,
    faults,
    found: faults.map(({ rule, level }) => `${level} ${rule}`),
    kinds: explanation.conversations.map(({ diagnosis }) => diagnosis.kind),
  };
}

function without(one, ...headers) {
  for (const name of headers) setHeader(one, name);
  return one;
}

describe('the version header', () => {
  test.each([
    [NEW, 'its own proposal'],
    ['2025-03-26', 'neither of them'],
    [MODERN, 'neither of them'],
  ])('holding %s after a counter-offer is stale', (sent, origin) => {
    const later = listTools(NEW, 'a', BAD_VERSION);
    setHeader(later, 'MCP-Protocol-Version', sent);
    const { found, faults, kinds } = explained([hello(NEW, OLD, 'a'), ready(OLD, 'a'), later]);
    expect(found).toEqual(['hazard client/version-header-stale']);
    expect(faults[0].actual).toBe(
      `The client proposed ${NEW}, the server selected ${OLD}, and the client sent ${sent}, ${origin}`,
    );
    expect(kinds).toEqual(['header-stale']);
  });

  test('left out is the cause of an error that names 2025-03-26', () => {
    const later = without(
      listTools(NEW, 'a', refusal('Unsupported protocol version: 2025-03-26')),
      'MCP-Protocol-Version',
    );
    const { found, faults, kinds } = explained([hello(NEW, NEW, 'a'), ready(NEW, 'a'), later]);
    expect(found).toEqual(['violation client/version-header-missing']);
    expect(faults[0].actual).toContain('assumed 2025-03-26');
    expect(kinds).toEqual(['header-missing']);
  });

  test('is not due before 2025-06-18', () => {
    expect(explained(legacyJourney('2025-03-26')).found).toEqual([]);
  });

  test('sent twice and joined is doubled', () => {
    const { found, kinds } = explained([
      hello(NEW, NEW, 'a'),
      ready(NEW, 'a'),
      listTools(`${NEW}, ${NEW}`, 'a', BAD_VERSION),
    ]);
    expect(found).toEqual(['violation client/version-header-doubled']);
    expect(kinds).toEqual(['header-doubled']);
  });

  test('that is right but refused reached an instance with other versions', () => {
    const later = { ...listTools(NEW, undefined, BAD_VERSION), instance: 'old' };
    const { kinds, conversations, faults } = explained([{ ...hello(NEW), instance: 'new' }, ready(NEW), later]);
    expect(kinds).toEqual(['other-instance']);
    expect(faults.filter(({ blame }) => blame === 'client')).toEqual([]);
    expect(conversations[0].later.at(-1)).toMatchObject({ versionHeader: NEW, status: 400, instance: 'old' });
  });
});

describe('a counter-offer', () => {
  test('that the client takes up is legitimate, and the record shows all five parts', () => {
    const { found, conversations } = explained(legacyJourney(NEW, OLD, 'a'), { serverVersions: [OLD] });
    expect(found).toEqual([]);
    expect(conversations).toMatchObject([
      {
        proposed: NEW,
        selected: OLD,
        clientVersions: { versions: [OLD, NEW], complete: false },
        serverVersions: { versions: [OLD], complete: true },
        later: [
          { label: 'notifications/initialized', versionHeader: OLD, session: 'session-alias-1', status: 202 },
          { label: 'tools/list', versionHeader: OLD, session: 'session-alias-1', status: 200 },
        ],
        diagnosis: { kind: 'counter-offer' },
      },
    ]);
  });

  test('from a server that supports the proposal is a failure to echo', () => {
    const { found, kinds } = explained(legacyJourney(NEW, OLD, 'a'), { serverVersions: [OLD, NEW] });
    expect(found).toEqual(['violation negotiation/echo']);
    expect(kinds).toEqual(['server-did-not-echo']);
  });

  test('that the client does not support makes whatever follows the fault', () => {
    const { found, faults, kinds } = explained(legacyJourney(NEW, OLD, 'a'), { clientVersions: [NEW] });
    expect(found).toEqual(['hazard client/went-on-unsupported']);
    expect(faults[0].evidence.map((one) => one.exchange)).toEqual([1, 2]);
    expect(kinds).toEqual(['went-on-unsupported']);
  });

  test('at which the client stops is its fault only if it supports the version', () => {
    const stopped = (known) => explained([hello(NEW, OLD, 'a')], known);
    expect(stopped({ clientVersions: [OLD, NEW], finished: true }).found).toEqual([
      'hazard client/refused-counter-offer',
    ]);
    expect(stopped({ clientVersions: [NEW], finished: true })).toMatchObject({
      found: [],
      kinds: ['no-shared-version'],
    });
    expect(stopped({})).toMatchObject({ found: [], kinds: ['counter-offer'] });
  });
});

describe('the modern lane', () => {
  test('is not asked for by a bare server/discover', () => {
    const bare = exchange(legacyRequest(1, { version: '' }, 'server/discover'), {
      error: { code: -32601, message: 'No' },
    });
    expect(explained([bare])).toMatchObject({
      found: ['violation client/never-asked-modern'],
      kinds: ['never-asked-modern'],
    });
  });

  test('needs the headers that a bridge from stdio leaves out', () => {
    const bridged = without(discover(refusal('No header', -32020)), 'MCP-Protocol-Version', 'Mcp-Method');
    expect(explained([bridged]).found).toEqual(['violation client/modern-headers']);
  });

  test('needs a mirrored parameter, unless the client has let the schema go and lists again', () => {
    const inputSchema = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };
    const listed = () => modernList({ result: { ...DISCOVERED.result, tools: [{ name: 'a', inputSchema }] } });
    const params = { name: 'a', arguments: { region: 'eu' } };
    const call = exchange(modern('tools/call', { params }), refusal('No Mcp-Param-Region', -32020));
    expect(explained([listed(), call]).found).toEqual(['violation client/modern-headers']);
    expect(explained([listed(), call, listed()]).found).toEqual([]);
  });

  test('is not given up on a modern error', () => {
    const unsupported = (supported) => discover(refusal('No', -32022, { supported, requested: MODERN }));
    expect(explained([unsupported(['2099-01-01']), ...legacyJourney(NEW)]).found).toEqual([
      'hazard client/fallback-on-modern-error',
    ]);
    expect(explained([unsupported([NEW]), ...legacyJourney(NEW)])).toMatchObject({ found: [], kinds: ['fallback'] });
  });

  test('is given up on a legacy answer, by a client that can', () => {
    const refused = [discover({ status: 422, body: 'No' })];
    const { found, faults } = explained(refused, { clientVersions: [NEW, MODERN], finished: true });
    expect(found).toEqual(['hazard client/no-fallback']);
    expect(faults[0].actual).toContain('rmcp');
    expect(explained(refused, { clientVersions: [MODERN], finished: true })).toMatchObject({
      found: [],
      kinds: ['no-shared-version'],
    });
  });

  test('is checked again after a rollback', () => {
    expect(explained([discover(), modernList(), modernList(NO_SESSION), modernList(NO_SESSION)]).found).toEqual([
      'hazard client/era-not-rechecked',
    ]);
  });
});

describe('a session’s 404', () => {
  const lost = () => [...legacyJourney(NEW, NEW, 'a'), listTools(NEW, 'a', GONE), listTools(NEW, 'a', GONE)];

  test('calls for a new handshake, and is the first failure', () => {
    const { found, conversations } = explained(lost());
    expect(found).toEqual(['violation client/session-not-renewed']);
    expect(conversations[0].diagnosis.exchange).toBe(3);
  });

  test('is the fleet’s fault when the session works again', () => {
    expect(explained([...lost(), listTools(NEW, 'a')])).toMatchObject({
      found: ['hazard fleet/session-affinity'],
      kinds: ['other-instance'],
    });
  });
});

test.each([
  ['before initialize', () => [listTools('', undefined, refusal('Server not initialized'))]],
  ['before the notification', () => [hello(NEW, NEW, 'a'), listTools(NEW, 'a'), ready(NEW, 'a')]],
])('a request %s is out of order', (_, make) => {
  expect(explained(make())).toMatchObject({ found: ['violation client/lifecycle-order'], kinds: ['out-of-order'] });
});

describe('a capture with no labels', () => {
  test('keeps interleaved sessions apart', () => {
    const [one, other] = [legacyJourney(NEW, NEW, 'a'), legacyJourney(OLD, OLD, 'b')];
    const { found, conversations } = explained(one.flatMap((each, at) => [each, other[at]]));
    expect(found).toEqual([]);
    expect(conversations.map(({ selected, exchanges }) => [selected, exchanges])).toEqual([
      [NEW, 3],
      [OLD, 3],
    ]);
  });

  test('blames none of several clients that have no sessions', () => {
    const [one, other] = [legacyJourney(NEW), legacyJourney('2025-03-26')];
    expect(explained(one.flatMap((each, at) => [each, other[at]])).found).toEqual([]);
  });

  test('blames no client that was at work before it began', () => {
    expect(explained([listTools(OLD), ...legacyJourney(NEW), listTools(OLD)]).found).toEqual([]);
  });
});
