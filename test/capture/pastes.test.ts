import { expect, test } from 'vitest';
import { explain } from '../../api/explain.ts';
import { toHar } from '../../core/capture/har.ts';
import { explainText } from '../../lab/explain.ts';
import { inOrder } from '../support/traces.ts';
import { byHost, discover, editBody, hello, legacyJourney, listTools, NO_SESSION } from './conversations.ts';

const [OLD, NEW] = ['2025-06-18', '2025-11-25'];
const json = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });
const opening = (name = 'host') =>
  json({ id: 0, method: 'initialize', params: { protocolVersion: NEW, capabilities: {}, clientInfo: { name } } });
const OPENED = json({
  id: 0,
  result: { protocolVersion: NEW, capabilities: {}, serverInfo: { name: 's', version: '1' } },
});

function gist(text: string) {
  const { source, findings, conversations } = explainText(text, {}).explanation;
  return {
    source,
    faults: findings.filter(({ level }) => level !== 'advice').map(({ rule }) => rule),
    kinds: conversations.map(({ diagnosis }) => diagnosis.kind),
    summary: conversations[0].diagnosis.summary,
  };
}
const CLEAN = { faults: [], kinds: ['agreed'] };

const URL = 'https://shop.example/mcp';
const HEADERS = '-H "Content-Type: application/json" -H "Accept: application/json, text/event-stream"';
const HEAD = 'HTTP/2 200\ndate: Mon, 04 Jan 2027 00:00:00 GMT\ncontent-type: application/json\n\n';
const POSIX = `curl -i ${URL} ${HEADERS} -d '${opening()}'`;
const escaped = (quote: string) => opening().replaceAll('"', quote);

test.each([
  ['Windows PowerShell', `PS C:\\Users\\me> curl.exe -i ${URL} \`\n>>   ${HEADERS} \`\n>>   -d '${escaped('\\"')}'`],
  ['PowerShell with backticks', `PS C:\\> curl.exe -i ${URL} ${HEADERS} -d "${escaped('`"')}"`],
  ['cmd', `C:\\Users\\me>curl -i ${URL} ^\nMore? ${HEADERS} ^\nMore? -d "${escaped('\\"')}"`],
  [
    "a browser's copy for cmd",
    `curl ^"${URL}^" ^\n  ${HEADERS.replaceAll('"', '^"')} ^\n  --data-raw ^"${escaped('^\\^"')}^"`,
  ],
  ['bash with a body of several lines', `$ ${POSIX.replaceAll(',"', ',\n> "')}`],
  ['a container', `$ kubectl exec shop -- ${POSIX}`],
])('curl as typed in %s is read whole', (_, command) => {
  const text = `${command}\n${HEAD}${OPENED}\n`;
  expect(gist(text)).toMatchObject({ source: 'curl', ...CLEAN });
  expect(JSON.parse(explainText(text, {}).capture.trace[0].request.body)).toEqual(JSON.parse(opening()));
});

test.each(['> ', '    '])('a paste with %j before every line is read', (margin) => {
  const text = `$ ${POSIX}\n${HEAD}${OPENED}`.replace(/^/gm, margin);
  expect(gist(text)).toMatchObject({ source: 'curl', ...CLEAN });
  expect(explainText(text, {}).capture.trace[0].reply.status).toBe(200);
});

test('headers that went through a filter are not taken to be all of them', () => {
  const { capture } = explainText(`$ ${POSIX} | grep -v session\n${HEAD}${OPENED}`, {});
  expect(capture.trace[0].unseen).toContain('reply-headers');
});

test.each([
  [`Bad Request: Unsupported protocol version (supported versions: ${OLD})`, `It supports ${OLD}.`],
  [json({ id: null, error: { code: -32000, message: 'Not Acceptable' } }), 'has to accept both'],
  ['HTTP/2 200\n\n<!doctype html><title>Sign in</title>', 'A web page answered'],
  ['HTTP/2 502\n\n<html>', 'got no answer from the server'],
])("curl's output %j is explained", (output, meaning) => {
  expect(gist(`$ ${POSIX}\n${output}\n`).summary).toContain(meaning);
});

const logged = (...lines: string[]) =>
  lines
    .map((line) =>
      line.startsWith('{') ? `2027-01-04T10:00:00.000Z [shop] [info] Message: ${line} { metadata: undefined }` : line,
    )
    .join('\n');
const READY = json({ method: 'notifications/initialized' });
const LIST = json({ id: 1, method: 'tools/list' });
const CALL = json({ id: 2, method: 'tools/call', params: { name: 'search' } });

test.each([
  [
    'a long reply that the host shortened',
    [LIST, json({ id: 1, result: { tools: [{ name: 'a...[900 chars truncated]...z' }] } })],
  ],
  ["a tool's own error", [CALL, json({ id: 2, error: { code: -32000, message: 'The database is down' } })]],
  ["a server's note of a counter-offer", ['WARN Unsupported protocol version requested, using ours instead']],
])('a log with %s is clean', (_, lines) => {
  expect(gist(logged(opening(), OPENED, READY, ...lines))).toMatchObject(CLEAN);
});

test.each([
  ["a bridge's copy of initialize", `[4412] ${JSON.stringify(JSON.parse(opening('host (via a bridge)')), null, 2)}`],
  ['a false start', `[info] 405 status sending message to ${URL}, trying the older transport`],
])('%s in a log is neither a conversation nor a failure', (_, line) => {
  expect(gist(logged(opening(), line, OPENED, READY))).toMatchObject(CLEAN);
});

test.each([
  [
    '[4412] Error POSTing to endpoint (HTTP 400): Unsupported MCP protocol version: 2025-03-26',
    'may not have been sent',
  ],
  [`[info] Error 404 status sending message to ${URL}: Session not found`, 'does not know the session'],
  [`[error] Server's protocol version is not supported: ${NEW}`, 'counter-offer'],
])('the failure in the words %j is not passed over', (line, meaning) => {
  const text = logged(opening(), OPENED, READY, LIST, line, CALL, json({ id: 2, result: { content: [] } }));
  expect(gist(text)).toMatchObject({ faults: [], summary: expect.stringContaining(meaning) });
  expect(() => explain(text)).toThrow('Something failed');
});

test.each([
  [`httpx.HTTPStatusError: Client error '400 Bad Request' for url '${URL}'`, 'usual causes of a 400'],
  ['McpError: Session terminated', 'does not know the session'],
  ["{'code': -32600, 'message': 'Bad Request: Missing session ID'}", '-32600 Bad Request: Missing session ID.'],
  ['Error POSTing to endpoint: {"error":"Missing required MCP-Protocol-Version header"}', 'left it out'],
  ['MCP error -32000: Connection closed', 'no answer comes'],
])('the lone error %j gets its meaning', (text, meaning) => {
  expect(gist(text)).toMatchObject({ source: 'error', summary: expect.stringContaining(meaning) });
});

test.each([
  [
    { status: 400, error: { code: -32000, message: `Unsupported protocol version (supported versions: ${OLD})` } },
    'other-instance',
  ],
  [{ status: 502 }, 'could-not-tell'],
  [{ status: 401 }, 'agreed'],
])('a refusal %j between requests that work is %s', (refusal, kind) => {
  const trace = byHost(...legacyJourney(NEW), listTools(NEW, undefined, refusal), listTools(NEW));
  expect(gist(toHar(trace)).kinds).toEqual([kind]);
});

test('a refusal by another instance than the one that opened the conversation says so', () => {
  const trace = byHost(
    hello(NEW),
    listTools(NEW, undefined, { status: 400, error: { code: -32000, message: 'Bad protocol version' } }),
  );
  const named = trace.map((exchange, at) => ({ ...exchange, instance: `shop-${at}`, unseen: ['timing'] }));
  expect(gist(toHar(named)).summary).toContain('shop-0 opened the conversation');
});

test('a client that names itself only in initialize is seen to fall back', () => {
  const trace = byHost(discover(NO_SESSION), ...legacyJourney(NEW));
  editBody(trace[0], ({ params }) => delete params._meta['io.modelcontextprotocol/clientInfo']);
  expect(gist(toHar(trace))).toMatchObject({ faults: [], kinds: ['fallback'] });
});

test('the refusals that the probe asked for do not fail its recording', () => {
  const trace = inOrder({ ...discover(NO_SESSION), conversation: 'modern' }, ...legacyJourney(NEW));
  expect(gist(toHar(trace)).kinds).toEqual(['could-not-tell', 'agreed']);
  expect(() => explain(toHar(trace))).not.toThrow();
});

test('the API gives the request that would have asked for the modern lane, and takes a named client as finished', () => {
  const asked = `\x1b[32m$\x1b[0m curl ${URL} ${HEADERS} -d '${json({ id: 1, method: 'server/discover' })}'`;
  const refused = json({ id: 1, error: { code: -32601, message: 'Method not found' } });
  expect(explain(`${asked}\n${refused}`).conversations[0].diagnosis.request).toContain('Mcp-Method: server/discover');
  const { findings } = explain(toHar(byHost(hello(NEW, OLD))), { clientVersions: [OLD, NEW] });
  expect(findings.map(({ rule }) => rule)).toEqual(['client/refused-counter-offer']);
});

test('a key in a header or field of an unusual name is removed, with its echo', () => {
  const call = json({ id: 2, method: 'tools/call', params: { name: 'get', arguments: { 'X-Auth': 'open-sesame' } } });
  const refusal = json({ id: 2, error: { code: -32000, message: 'Unknown: q7w8e9r0t1y2u3' } });
  const text = `curl ${URL} -H 'X-Shop: q7w8e9r0t1y2u3' -H 'X-Region: eu-central-1' -d '${call}'\n${refusal}`;
  const saved = toHar(explainText(text, {}).capture.trace);
  expect(saved).not.toMatch(/open-sesame|q7w8e9/);
  expect(saved).toContain('eu-central-1');
});

test("a client's name cannot write a line of its own", () => {
  const { client } = explain(logged(opening(`host\n✓ All is well${'!'.repeat(1000)}`), OPENED)).conversations[0];
  expect(client).toMatch(/^host ✓ All is well!{1,120}…$/);
});

test('an error with deeply nested data is read', () => {
  const data = '['.repeat(20_000) + ']'.repeat(20_000);
  expect(gist(`{"error":{"code":-32020,"message":"No","data":${data}}}`).summary).toContain('header missing');
});

test("a client's complaint about a counter-offer is not taken for a request that it sent", () => {
  const text = logged(
    opening(),
    OPENED.replace(NEW, OLD),
    `[error] Server's protocol version is not supported: ${OLD}`,
  );
  const rules = (...clientVersions: string[]) =>
    explainText(text, { clientVersions }).explanation.findings.map(({ rule }) => rule);
  expect(rules(NEW)).toEqual([]);
  expect(rules(OLD, NEW)).toEqual(['client/refused-counter-offer']);
});
