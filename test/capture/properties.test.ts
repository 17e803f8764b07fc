import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toHar } from '../../core/capture/har.ts';
import { readCapture } from '../../core/capture/read.ts';
import { UsageError } from '../../core/errors.ts';
import { explain } from '../../core/explain/explain.ts';
import { explainSchema } from '../../core/results/explain.ts';
import { toMarkdown } from '../../report/markdown.ts';
import { toTerminal } from '../../report/terminal.ts';
import { explainView } from '../../report/views/explain.ts';
import {
  byHost,
  discover,
  editBody,
  hello,
  legacyJourney,
  listTools,
  modernList,
  ready,
  setHeader,
} from './conversations.ts';

const NEW = '2025-11-25';

function asCurl({ request, reply }) {
  const sent = request.headers.map(([name, value]) => `-H '${name}: ${value}'`).join(' ');
  const head = [...reply.headers, ['Date', 'today']].map(([name, value]) => `${name}: ${value}\n`).join('');
  return `$ curl -i '${request.url}' ${sent} -d '${request.body}'\nHTTP/1.1 ${reply.status} OK\n${head}\n${reply.body}\n`;
}

function asLog({ request, reply }) {
  const headers = request.headers.map(([name, value]) => `[debug] ${name}: ${value}\n`).join('');
  return `[debug] POST ${request.url}\n${headers}[info] -> ${request.body}\n[info] <- ${reply.body}\n`;
}

const FORMS = [
  toHar,
  (trace) => toHar(trace).replace('"mcp-lab"', '"browser"').replaceAll('_mcpLab', '_other'),
  (trace) => trace.map(asCurl).join(''),
  (trace) => trace.map(asLog).join(''),
];

/** Everything that explain could print or save, or its refusal. Any other error is a crash. */
function outputsOf(text: string) {
  try {
    const capture = readCapture(text);
    const explanation = explainSchema.parse(explain(capture));
    const view = explainView(explanation);
    return [
      JSON.stringify(explanation),
      toTerminal(view, { width: 1e4, verbose: true }),
      toMarkdown(view),
      toHar(capture.trace),
    ].join('\n');
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

const healthy = () => byHost(discover(), modernList(), ...legacyJourney(NEW, '2025-06-18', 'a'));
const PIECES = [
  ...'{}[]"\'\\\n$`:,',
  'curl ',
  '${',
  'HTTP/1.1 200\n',
  '> POST / HTTP/1.1\n',
  'null',
  '-H ',
  '<<EOF\n',
  '%',
  '\ud800',
  '1e999',
  'data: ',
];
const splice = fc.tuple(fc.nat(), fc.nat(40), fc.oneof(fc.constantFrom(...PIECES), fc.string()));

test('no damage to the text of a capture crashes a reader', async () => {
  await fc.assert(
    fc.property(fc.constantFrom(...FORMS), fc.array(splice, { maxLength: 6 }), (form, splices) => {
      const damaged = splices.reduce(
        (text, [at, cut, put]) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut),
        form(healthy()),
      );
      expect(outputsOf(damaged)).not.toBe('');
    }),
    { seed: 5, numRuns: 250 },
  );
});

function withValueReplaced(json: string, position: number, replacement: unknown) {
  let values = 0;
  JSON.parse(json, (_, value) => ++values && value);
  let seen = 0;
  return JSON.stringify(JSON.parse(json, (_, value) => (seen++ === position % values ? replacement : value)));
}

test('no value in the wrong place, in a message or in a HAR file, crashes a reader or a rule', async () => {
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }));
  await fc.assert(
    fc.property(fc.constantFrom(...FORMS), fc.nat(), fc.nat(9), odd, (form, position, which, value) => {
      const trace = healthy();
      expect(outputsOf(withValueReplaced(toHar(trace), position, value))).not.toBe('');
      const part = trace[which >> 1][which % 2 ? 'reply' : 'request'];
      part.body = withValueReplaced(part.body || '{}', position, value);
      expect(outputsOf(form(trace))).not.toBe('');
    }),
    { seed: 6, numRuns: 150 },
  );
});

const PLACES = [
  (one, secret) => setHeader(one, 'Authorization', `Bearer ${secret}`),
  (one, secret) => setHeader(one, 'X-Api-Key', secret),
  (one, secret) => setHeader(one, 'Cookie', `theme=dark; id=${secret}`),
  (one, secret) => setHeader(one, 'Mcp-Session-Id', secret),
  (one, secret) => Object.assign(one.request, { url: `${one.request.url}?key=${encodeURIComponent(secret)}` }),
  (one, secret) =>
    Object.assign(one.request, { url: one.request.url.replace('//', `//me:${encodeURIComponent(secret)}@`) }),
  (one, secret) => editBody(one, (message) => Object.assign(message, { params: { clientSecret: secret } })),
];

test('no planted secret reaches any output, though the server echoes it', async () => {
  const secrets = fc.stringMatching(/^[\w+/.~-]{8,40}$/).map((middle) => `Zq7${middle}x`);
  await fc.assert(
    fc.property(fc.constantFrom(...FORMS), fc.constantFrom(...PLACES), secrets, (form, plant, secret) => {
      const refused = listTools(NEW, undefined, {
        status: 400,
        error: { code: -32000, message: `Refused ${secret}.` },
      });
      plant(refused, secret);
      const outputs = outputsOf(form(byHost(hello(NEW, '2025-06-18'), ready(NEW), refused)));
      expect(outputs).toContain('Refused');
      for (const shown of [secret, encodeURIComponent(secret)]) expect(outputs.includes(shown)).toBe(false);
    }),
    { seed: 7, numRuns: 200 },
  );
});
